#include "gpu/symbols.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "gpu/diagnostics.h"
#include "gpu/mark/mark.h"
#include "gpu/paths.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$"
#define ANONYMOUS "12_GLOBAL__N_1"

/* The length of the mangled part "5alpha" at `at`, or 0. `name` is set to its letters. */
static size_t part_length(const char *at, const char **name)
{
    char *letters;
    size_t length = isdigit((unsigned char)*at) ? strtoul(at, &letters, 10) : 0;
    if (!length || strnlen(letters, length) < length)
        return 0;
    *name = letters;
    return (size_t)(letters - at) + length;
}

/* A private variable "_ZN<file><scopes><name>E" is named as if it were public. */
static const char *as_public_variable(struct ug_arena *arena, const char *symbol)
{
    const char *name = "";
    size_t length = ug_starts_with(symbol, "_ZN") ? part_length(symbol + 3, &name) : 0;
    if (!length || !ug_starts_with(name, "_INTERNAL_"))
        return symbol;
    const char *rest = symbol + 3 + length, *at = rest;
    int parts = 0;
    for (; (length = part_length(at, &name)); at += length)
        parts++;
    if (strcmp(at, "E") != 0)
        return symbol;
    return parts == 1 ? ug_strndup(arena, name, (size_t)(at - name))
                      : ug_format(arena, "_ZN%s", rest);
}

static void put_symbol(struct ug_writer *out, const char *symbol)
{
    const char *prefix = "__nv_static_", *name;
    if (ug_starts_with(symbol, prefix)) { /* __nv_static_<n>_<n letters>_ */
        char *letters;
        size_t length = strtoul(symbol + strlen(prefix), &letters, 10) + 2;
        symbol = strlen(letters) > length ? letters + length : symbol;
    }
    symbol = as_public_variable(out->arena, symbol);
    for (bool is_mangled = ug_starts_with(symbol, "_Z"); is_mangled && *symbol;) {
        size_t length = part_length(symbol, &name);
        const char *end = symbol + UG_MAX(length, 1);
        if (length && (ug_starts_with(name, "_INTERNAL_") || ug_starts_with(name, "_GLOBAL__N_"))) {
            ug_put(out, ANONYMOUS);
        } else if (length && ug_starts_with(name, UG_RENAMED) &&
                   ug_is_renamed(ug_strndup(out->arena, name, (size_t)(end - name)) +
                                 strlen(UG_RENAMED))) {
            name += strlen(UG_RENAMED);
            ug_putf(out, "%d%.*s", (int)(end - name), (int)(end - name), name);
        } else { /* a number that is no length, as in Li16E, must not swallow what follows */
            end = length && !memchr(name, '_', (size_t)(end - name))
                      ? symbol + strspn(symbol, "0123456789")
                      : end;
            ug_put_bytes(out, symbol, (size_t)(end - symbol));
        }
        symbol = end;
    }
    ug_put(out, symbol);
}

/* The executor reads the names and sizes of local arrays from the other two. */
static bool is_unused_section(const char *at)
{
    return *at == '.' && ug_starts_with(at, ".section\t.debug_") &&
           !ug_starts_with(at, ".section\t.debug_info") &&
           !ug_starts_with(at, ".section\t.debug_abbrev");
}

const char *ug_tidy_symbols(struct ug_arena *arena, const char *text)
{
    struct ug_writer out = {arena};
    for (const char *at = text; *at;) {
        if (is_unused_section(at) && strchr(at, '}')) {
            at = strchr(at, '}') + 1;
            continue;
        }
        size_t length = *at == '"' ? 1 + strcspn(at + 1, "\n") : UG_MAX(strspn(at, LETTERS), 1);
        if (ug_starts_with(at, "_Z") || ug_starts_with(at, "__nv_static_"))
            put_symbol(&out, ug_strndup(arena, at, length));
        else if (ug_starts_with(at, UG_RENAMED_BUILTIN))
            ug_putf(&out, UG_RENAMED "%s",
                    ug_strndup(arena, at, length) + strlen(UG_RENAMED_BUILTIN));
        else
            ug_put_bytes(&out, at, length);
        at += length;
    }
    return ug_written(&out);
}

static bool declares_one_of(struct ug_arena *arena, const char *line, struct ug_strings names)
{
    const char *symbol = strrchr(line, ' ') + 1;
    symbol = ug_strndup(arena, symbol, strspn(symbol, LETTERS));
    UG_EACH (name, names)
        if (ug_starts_with(symbol, "_Z")
                ? strstr(symbol, ug_format(arena, "%zu%s", strlen(*name), *name)) != NULL
                : strcmp(symbol, *name) == 0)
            return true;
    return false;
}

const char *ug_define_variables(struct ug_arena *arena, const char *ptx, struct ug_strings names)
{
    struct ug_writer out = {arena};
    for (const char *at; (at = strstr(ptx, "\n.extern "));) {
        const char *rest = at + strlen("\n.extern ");
        const char *line = ug_strndup(arena, rest, strcspn(rest, "\n"));
        bool is_variable = ug_starts_with(line, ".global ") || ug_starts_with(line, ".const ");
        ug_put_bytes(
            &out, ptx,
            (size_t)((is_variable && declares_one_of(arena, line, names) ? at + 1 : rest) - ptx));
        ptx = rest;
    }
    ug_put(&out, ptx);
    return ug_written(&out);
}

bool ug_uses_static_variables(struct ug_arena *arena, const char *ptx)
{
    char *rest = ug_strdup(arena, ptx);
    for (char *line; (line = strsep(&rest, "\n")) && rest;) {
        if (*line != '.' || !(strstr(line, ".global ") || strstr(line, ".const ")))
            continue;
        line[strcspn(line, "[=;")] = '\0';
        const char *name = "";
        for (const char *word; (word = strsep(&line, " "));)
            name = *word ? word : name;
        if (!strchr(name, '$') && (strstr(rest, ug_format(arena, ", %s;", name)) ||
                                   strstr(rest, ug_format(arena, "[%s", name)) ||
                                   strstr(rest, ug_format(arena, "(%s)", name))))
            return true;
    }
    return false;
}

char *ug_fetch_lifted(struct ug_arena *arena, const struct ug_recipe *recipe,
                      struct ug_lifted *lifted, struct ug_error *err)
{
    const struct ug_driver *driver = recipe->context;
    const char *folder = ug_cached(arena, recipe, err), *ptx;
    if (!folder || !(ptx = ug_load(arena, folder, "ptx", err)))
        return NULL;
    ptx = ug_true_quoted_paths(arena, recipe->root, ptx);
    *lifted = (struct ug_lifted){ptx, .fast_math = driver->flags.fast_math,
                                 .no_contraction = driver->flags.no_contraction,
                                 .identity = basename(folder)};
    for (const char *at = ptx; (at = strstr(at, "\t.file\t")) && (at = strchr(at, '"')); at++) {
        struct ug_writer path = {arena};
        for (at++; *at && *at != '"'; at++) {
            char letter = *at;
            if (letter == '\\' && strspn(at + 1, "01234567") >= 3) {
                letter = (char)((at[1] - '0') * 64 + (at[2] - '0') * 8 + at[3] - '0');
                at += 3;
            } else if (letter == '\\' && at[1]) {
                letter = *++at;
            }
            ug_put_bytes(&path, &letter, 1);
        }
        if (ug_is_user_file(recipe->tools, ug_written(&path)))
            UG_PUSH(arena, lifted->user_files, path.text);
    }
    return ug_load(arena, folder, "notes", err);
}
