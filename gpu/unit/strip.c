/* gpu/unit/strip.c: PTX without what no run reads. Every run of a check decodes it anew. */
#include <stdlib.h>
#include <string.h>

#include "base/dictionary.h"
#include "base/file.h"
#include "gpu/paths.h"
#include "gpu/unit/source.h"

#define DEBUG_LABEL "$L__tmp"

struct stripper {
    struct ug_writer out;
    struct ug_dictionary files;    /* from nvcc's numbers to ours */
    unsigned long file, line;      /* the last that were written in this function */
    bool has_location, in_library; /* of this function; its first one tells whose it is */
    bool starts_block; /* so that a location tells coverage something, even if the same */
    struct ug_dictionary targets; /* the debugger's labels that a jump needs */
    size_t bytes_end;             /* of the output, if that ends with a line of .b8 */
};

static const char *unquoted(struct ug_arena *arena, const char *at)
{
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
    return ug_written(&path);
}

static const char *canonical(struct ug_arena *arena, const char *root, const char *path)
{
    return ug_canonical_path(arena, ug_path_from(arena, root, ug_true_paths(arena, root, path)));
}

static void number_files(struct stripper *stripper, const char *ptx, const char *root,
                         const struct ug_lifted *lifted)
{
    static const char directive[] = "\n\t.file\t";
    struct ug_arena *arena = stripper->out.arena;
    struct ug_dictionary known = {0};
    UG_EACH (file, lifted->user_files) {
        const char *path = canonical(arena, root, *file);
        *ug_dictionary_at(arena, &known, path, strlen(path)) =
            (uint32_t)(file - lifted->user_files.items + 1);
    }
    for (const char *at = ptx; (at = strstr(at, directive));) {
        char *quote;
        unsigned long number = strtoul(at += strlen(directive), &quote, 10);
        const char *path = canonical(arena, root, unquoted(arena, quote + strspn(quote, " ")));
        *ug_dictionary_at(arena, &stripper->files, &number, sizeof number) =
            ug_dictionary_get(&known, path, strlen(path));
    }
}

/* location = file line column [ "," ... "inlined_at" location ]
 * In a function of the user's, a library's code has line 0, and runs for the line before it. */
static void put_location(struct stripper *stripper, const char *at, const char *end)
{
    static const char outer[] = "inlined_at";
    char *rest;
    unsigned long number = strtoul(at, &rest, 10), line = strtoul(rest, &rest, 10);
    unsigned long file = ug_dictionary_get(&stripper->files, &number, sizeof number);
    const char *next = memmem(at, (size_t)(end - at), outer, strlen(outer));
    bool is_first = !stripper->has_location;
    if (!(file && line) && next) {
        put_location(stripper, next + strlen(outer), end);
        return;
    }
    stripper->has_location = true;
    stripper->in_library = is_first ? !file : stripper->in_library;
    line = file ? line : 0;
    if (!file && !stripper->in_library)
        file = stripper->file;
    if (is_first || file != stripper->file || line != stripper->line ||
        (line && stripper->starts_block))
        ug_putf(&stripper->out, ".loc %lu %lu\n", stripper->file = file, stripper->line = line);
    stripper->starts_block = false;
}

/* The executor reads the names and sizes of variables from these. */
static bool is_read_section(const char *at)
{
    return ug_starts_with(at, ".section\t.debug_info") ||
           ug_starts_with(at, ".section\t.debug_abbrev");
}

/* Whether only labels and locations stand between the jump to `label` and that. */
static bool is_next(const char *label, size_t length)
{
    for (const char *at = strchrnul(label, '\n'); *(at += strspn(at, " \t\n"));
         at = strchrnul(at, '\n')) {
        if (strncmp(at, label, length) == 0 && at[length] == ':')
            return true;
        if (!ug_starts_with(at, DEBUG_LABEL) && !ug_starts_with(at, ".loc\t"))
            break;
    }
    return false;
}

static size_t label_length(const char *label)
{
    return strlen(DEBUG_LABEL) + strspn(label + strlen(DEBUG_LABEL), "0123456789");
}

static void find_targets(struct stripper *stripper, const char *ptx)
{
    for (const char *at = ptx; (at = strstr(at, DEBUG_LABEL)); at++) {
        size_t length = label_length(at);
        if (at[length] == ';' && !is_next(at, length))
            *ug_dictionary_at(stripper->out.arena, &stripper->targets, at, length) = true;
    }
}

/* A debug build has labels round all inlined code, jumps to them, and names them in its sections.
 */
static bool is_for_debugger(const struct stripper *stripper, const char *at, const char *end)
{
    const char *label = memmem(at, (size_t)(end - at), DEBUG_LABEL, strlen(DEBUG_LABEL));
    if (label == at)
        return !ug_dictionary_get(&stripper->targets, at, label_length(at));
    return label && label[label_length(label)] == ';' && is_next(label, label_length(label));
}

static void put_bytes(struct stripper *stripper, const char *at, const char *end)
{
    struct ug_writer *out = &stripper->out;
    if (out->length == stripper->bytes_end) {
        out->text[out->length - 1] = ',';
        at += strlen(".b8 ");
    }
    ug_put_bytes(out, at, (size_t)(end - at));
    ug_put(out, "\n");
    stripper->bytes_end = out->length;
}

static void put_line(struct stripper *stripper, const char *at, const char *end)
{
    const char *comment = memmem(at, (size_t)(end - at), "//", 2);
    if (comment && !memchr(at, '"', (size_t)(comment - at)) && !memchr(at, '*', (size_t)(end - at)))
        end = comment;
    if (*at == '.' && (memmem(at, (size_t)(end - at), ".func ", strlen(".func ")) ||
                       memmem(at, (size_t)(end - at), ".entry ", strlen(".entry "))))
        stripper->has_location = false;
    stripper->starts_block |= ug_starts_with(at, "$L__BB");
    if (end == at)
        return;
    ug_put_bytes(&stripper->out, at, (size_t)(end - at));
    ug_put(&stripper->out, "\n");
}

const char *ug_strip_ptx(struct ug_arena *arena, const char *ptx, const char *root,
                         const struct ug_lifted *lifted)
{
    struct stripper stripper = {{arena}, .bytes_end = SIZE_MAX};
    number_files(&stripper, ptx, root, lifted);
    find_targets(&stripper, ptx);
    for (const char *at = ptx, *end; *(at += strspn(at, " \t\n")); at = end) {
        end = strchrnul(at, '\n');
        if (ug_starts_with(at, ".loc\t") || ug_starts_with(at, ".loc "))
            put_location(&stripper, at + strlen(".loc"), end);
        else if (ug_starts_with(at, ".section\t") && !is_read_section(at) && strchr(at, '}'))
            end = strchr(at, '}') + 1;
        else if (ug_starts_with(at, ".b8 ") && at[strspn(at + 4, "0123456789,") + 4] == '\n')
            put_bytes(&stripper, at, end);
        else if (ug_starts_with(at, ".b64 " DEBUG_LABEL))
            ug_put(&stripper.out, ".b64 0\n");
        else if (!ug_starts_with(at, ".file\t") && !is_for_debugger(&stripper, at, end))
            put_line(&stripper, at, end);
    }
    return ug_written(&stripper.out);
}
