/* base/unit.c: a unit's file is a run of records, each "KEY LENGTH\nBYTES\n". Its megabytes of PTX
 * are read anew by every run, so nothing in it needs unescaping. */
#include "base/unit.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "base/type.h"

#define FORMAT "1"
#define PORTABLE_ROOT "/proc/self/cwd" /* UG_ROOT */

enum { UNIT_LIMIT = 1 << 30 };

static void put_record(struct ug_writer *out, const char *key, const char *value)
{
    if (!value)
        return;
    ug_putf(out, "%s %zu\n", key, strlen(value));
    ug_put(out, value);
    ug_put(out, "\n");
}

/* A file is named only when it changes. */
static void put_file_of(struct ug_writer *out, struct ug_place place, const char **current)
{
    const char *file = place.file ? place.file : "";
    if (strcmp(file, *current) != 0)
        put_record(out, "in", *current = file);
}

const char *ug_unit_contents(struct ug_arena *arena, const struct ug_unit *unit)
{
    struct ug_writer out = {arena};
    const char *file = "";
    put_record(&out, "relocatable", unit->is_relocatable ? "" : NULL);
    put_record(&out, "fast-math", unit->shipping.fast_math ? "" : NULL);
    put_record(&out, "no-contraction", unit->shipping.no_contraction ? "" : NULL);
    UG_EACH (path, unit->analysis.user_files)
        put_record(&out, "file", *path);
    UG_EACH (literal, unit->analysis.literals) {
        put_file_of(&out, literal->place, &file);
        put_record(&out, "literal",
                   ug_format(arena, "%d\t%s\t%" PRIx64, literal->place.line, literal->text,
                             ug_double_bits(literal->folded)));
    }
    UG_EACH (warning, unit->analysis.warnings) {
        put_file_of(&out, warning->place, &file);
        put_record(&out, "warning",
                   ug_format(arena, "%d\t%s\t%s\t%s", warning->place.line,
                             ug_cause_name(warning->cause), warning->hint ? warning->hint : "",
                             warning->message));
    }
    UG_EACH (each, unit->shipping.resources)
        put_record(
            &out, "resources",
            ug_format(arena, "%u\t%u\t%s", each->frame_bytes, each->registers, each->function));
    put_record(&out, "analysis", unit->analysis.ptx);
    put_record(&out, "shipping", unit->shipping.ptx);
    put_record(&out, "end", "");
    return ug_written(&out);
}

const char *ug_unit_text(struct ug_arena *arena, const char *name, const char *folder,
                         const char *contents)
{
    struct ug_writer out = {arena};
    put_record(&out, "unit", FORMAT);
    put_record(&out, "name", name);
    put_record(&out, "folder", folder);
    ug_put(&out, contents);
    return out.text;
}

struct unit_reader {
    struct ug_arena *arena;
    const char *root;
    struct ug_unit unit;
    const char *file; /* of the literals and warnings that follow */
};

static const char *take_field(char **fields)
{
    const char *field = strsep(fields, "\t");
    if (!*fields)
        *fields = strchr(field, '\0');
    return field;
}

static uint32_t take_number(char **fields)
{
    return (uint32_t)strtoul(take_field(fields), NULL, 10);
}

static const char *true_path(const struct unit_reader *reader, const char *path)
{
    return ug_canonical_path(
        reader->arena,
        *path == '/' ? path : ug_format(reader->arena, "%s/%s", reader->unit.folder, path));
}

static const char *with_files(const struct unit_reader *reader, const char *ptx)
{
    struct ug_writer files = {reader->arena};
    const struct ug_lifted *lifted = &reader->unit.analysis;
    UG_EACH (path, lifted->user_files) {
        ug_putf(&files, ".file %td ", path - lifted->user_files.items + 1);
        ug_put_quoted(&files, *path);
        ug_put(&files, "\n");
    }
    size_t size = strlen(ptx) + 1;
    char *text = ug_alloc(reader->arena, files.length + size);
    memcpy(mempcpy(text, ug_written(&files), files.length), ptx, size);
    return text;
}

static void read_warning(struct unit_reader *reader, char *fields)
{
    struct ug_place place = {reader->file, (int)take_number(&fields)};
    enum ug_cause cause = ug_cause_named(take_field(&fields));
    const char *hint = take_field(&fields);
    ug_finding_add(reader->arena, &reader->unit.analysis.warnings, cause, place, "%s", fields)
        ->hint = *hint ? ug_strdup(reader->arena, hint) : NULL;
}

static void read_record(struct unit_reader *reader, const char *key, char *value)
{
    struct ug_arena *arena = reader->arena;
    struct ug_unit *unit = &reader->unit;
    if (strcmp(key, "literal") == 0) {
        struct ug_place place = {reader->file, (int)take_number(&value)};
        const char *text = ug_strdup(arena, take_field(&value));
        UG_PUSH(arena, unit->analysis.literals,
                (struct ug_literal){text, place, ug_double_of(strtoull(value, NULL, 16))});
    } else if (strcmp(key, "in") == 0) {
        reader->file = *value ? true_path(reader, value) : NULL;
    } else if (strcmp(key, "file") == 0) {
        UG_PUSH(arena, unit->analysis.user_files, true_path(reader, value));
    } else if (strcmp(key, "warning") == 0) {
        read_warning(reader, value);
    } else if (strcmp(key, "resources") == 0) {
        uint32_t frame_bytes = take_number(&value), registers = take_number(&value);
        UG_PUSH(arena, unit->shipping.resources,
                (struct ug_resources){ug_strdup(arena, value), frame_bytes, registers});
    } else if (strcmp(key, "analysis") == 0) {
        unit->analysis.ptx = with_files(reader, value);
    } else if (strcmp(key, "shipping") == 0) {
        unit->shipping.ptx = with_files(reader, value);
        unit->shipping.user_files = unit->analysis.user_files;
    } else if (strcmp(key, "name") == 0) {
        unit->name = ug_strdup(arena, value);
    } else if (strcmp(key, "folder") == 0) {
        unit->folder = reader->root && ug_starts_with(value, PORTABLE_ROOT)
                           ? ug_format(arena, "%s%s", reader->root, value + strlen(PORTABLE_ROOT))
                           : ug_strdup(arena, value);
    } else if (strcmp(key, "relocatable") == 0) {
        unit->is_relocatable = true;
    } else if (strcmp(key, "fast-math") == 0) {
        unit->analysis.fast_math = unit->shipping.fast_math = true;
    } else if (strcmp(key, "no-contraction") == 0) {
        unit->analysis.no_contraction = unit->shipping.no_contraction = true;
    }
}

/* False unless the text is a whole unit of this format. */
static bool read_records(struct unit_reader *reader, char *at, const char *end)
{
    if (!ug_starts_with(at, "unit 1\n" FORMAT "\n"))
        return false;
    for (char *value, *blank; (blank = strchr(at, ' '));) {
        size_t length = strtoul(blank + 1, &value, 10);
        if (*value++ != '\n' || length >= (size_t)(end - value) || value[length] != '\n')
            return false;
        *blank = value[length] = '\0';
        if (strcmp(at, "end") == 0)
            return *reader->unit.name && !reader->unit.analysis.ptx == !reader->unit.shipping.ptx;
        read_record(reader, at, value);
        at = value + length + 1;
    }
    return false;
}

static bool read_unit(struct ug_arena *arena, const char *path, const char *root,
                      struct ug_units *units, struct ug_error *err)
{
    struct ug_arena scratch = {0};
    struct unit_reader reader = {arena, root, {"", ""}};
    size_t size;
    char *text = ug_file_read(&scratch, path, UNIT_LIMIT, &size, err);
    bool is_read = text && (read_records(&reader, text, text + size) ||
                            ug_fail(err, UG_CAUSE_MACHINE, (struct ug_place){path},
                                    "this description of a source is damaged, or is from another "
                                    "version of ulpgate; build the program again"));
    if (is_read)
        UG_PUSH(arena, *units, reader.unit);
    ug_arena_free(&scratch);
    return is_read;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct ug_unit *)a)->name, ((const struct ug_unit *)b)->name);
}

bool ug_units_read(struct ug_arena *arena, const char *folder, const char *root,
                   struct ug_units *units, struct ug_error *err)
{
    *units = (struct ug_units){0};
    DIR *listing = opendir(folder);
    if (!listing)
        return ug_fail(err, UG_CAUSE_MACHINE, UG_NOWHERE, "cannot read %s: %s", folder,
                       strerror(errno));
    bool are_read = true;
    for (const struct dirent *entry; are_read && (entry = readdir(listing));)
        if (!ug_listed(entry->d_name, ". .."))
            are_read = read_unit(arena, ug_format(arena, "%s/%s", folder, entry->d_name), root,
                                 units, err);
    closedir(listing);
    if (units->count)
        qsort(units->items, units->count, sizeof *units->items, by_name);
    return are_read;
}
