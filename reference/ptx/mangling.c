#include "reference/ptx/mangling.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

const char *ug_source_name(struct ug_arena *arena, struct ug_lexeme mangled, bool is_variable)
{
    const char *at = memmem(mangled.text, mangled.length, "_Z", 2);
    const char *end = mangled.text + mangled.length;
    struct ug_lexeme name = mangled;
    bool nested = at && at[2] == 'N';
    while (at && at < end) {
        if (!isdigit((unsigned char)*at)) {
            /* A function's name ends where its template or parameter types begin. */
            if (name.text != mangled.text && !is_variable && *at != 'L')
                break;
            at++;
            continue;
        }
        char *text;
        unsigned long length = strtoul(at, &text, 10);
        bool fits =
            length <= (size_t)(end - text) && (isalpha((unsigned char)*text) || *text == '_');
        if (fits)
            name = (struct ug_lexeme){text, (uint32_t)length};
        at = fits ? text + length : text;
        if (!nested && !is_variable)
            break;
    }
    return ug_strndup(arena, name.text, name.length);
}

/* With -rdc: "__nv_static_" length "_" module "_" name */
static const char *past_static_prefix(const char *name)
{
    static const char prefix[] = "__nv_static_";
    if (!ug_starts_with(name, prefix))
        return name;
    char *rest;
    size_t length = strtoul(name + strlen(prefix), &rest, 10);
    return strlen(rest) > 2 && length < strlen(rest) - 2 ? rest + length + 2 : name;
}

/* The length of the private namespace whose letters start at `at`, or 0. `*digits` is set to where
 * that is written: the name before it may end in digits too.
 * namespace = ( "_INTERNAL_" | "_GLOBAL__N__" ) hash:8 "_" length "_" file "_" hash */
static size_t private_length(const char *name, const char *at, const char **digits)
{
    enum { HASH = 8, MOST_DIGITS = 4 };
    size_t head = ug_starts_with(at, "_INTERNAL_")     ? strlen("_INTERNAL_")
                  : ug_starts_with(at, "_GLOBAL__N__") ? strlen("_GLOBAL__N__")
                                                       : 0;
    if (!head || strspn(at + head, "0123456789abcdef") != HASH || at[head + HASH] != '_')
        return 0;
    char *file;
    size_t shortest = strtoul(at + head + HASH + 1, &file, 10);
    shortest += (size_t)(file - at) + 2;
    for (*digits = at;
         *digits > name && at - *digits < MOST_DIGITS && isdigit((unsigned char)(*digits)[-1]);) {
        size_t length = strtoul(--*digits, NULL, 10);
        if (length >= shortest)
            return length <= strlen(at) ? length : 0;
    }
    return 0;
}

const char *ug_plain_name(struct ug_arena *arena, struct ug_lexeme mangled)
{
    const char *name = past_static_prefix(ug_strndup(arena, mangled.text, mangled.length));
    struct ug_writer plain = {arena};
    for (const char *at = name, *digits; (at = strchr(at, '_'));) {
        size_t length = private_length(name, at, &digits);
        if (length) {
            ug_put_bytes(&plain, name, (size_t)(digits - name));
            ug_put(&plain, at[1] == 'I' ? "9_INTERNAL" : "12_GLOBAL__N_1");
            name = at + length;
        }
        at += UG_MAX(length, 1);
    }
    ug_put(&plain, name);
    return plain.text;
}
