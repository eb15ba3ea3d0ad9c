#include "gpu/twin/cargo.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/hooks.h"

#define SECTION ".ulpgate.twin"

/* A parcel is the line "ulpgate VERSION KIND SIZE NAME", and then its bytes. */
static const char *heading(struct ug_arena *arena)
{
    return ug_format(arena, "ulpgate " UG_VERSION "/%d ", UG_HOOKS_VERSION);
}

void ug_cargo_add_text(struct ug_arena *arena, struct ug_cargo *cargo, enum ug_parcel_kind kind,
                       const char *name, const char *text)
{
    UG_PUSH(arena, *cargo, (struct ug_parcel){kind, name, {text, strlen(text)}});
}

bool ug_cargo_add_file(struct ug_arena *arena, struct ug_cargo *cargo, enum ug_parcel_kind kind,
                       const char *name, const char *path, struct ug_error *err)
{
    struct ug_bytes bytes = {0};
    if ((bytes.start = ug_file_read(arena, path, SIZE_MAX / 2, &bytes.size, err)))
        UG_PUSH(arena, *cargo, (struct ug_parcel){kind, name, bytes});
    return bytes.start;
}

void ug_cargo_add_failure(struct ug_arena *arena, struct ug_cargo *cargo,
                          const struct ug_error *failure)
{
    ug_cargo_add_text(
        arena, cargo, UG_PARCEL_FAILURE, ug_cause_name(failure->cause),
        ug_format(arena, "%d:%s\n%s", failure->line, failure->file, failure->message));
}

const struct ug_parcel *ug_cargo_find(struct ug_cargo cargo, enum ug_parcel_kind kind)
{
    UG_EACH (parcel, cargo)
        if (parcel->kind == kind)
            return parcel;
    return NULL;
}

const char *ug_parcel_text(struct ug_arena *arena, const struct ug_parcel *parcel)
{
    return ug_strndup(arena, parcel->bytes.start, parcel->bytes.size);
}

bool ug_cargo_is_sound(struct ug_arena *arena, struct ug_cargo cargo, struct ug_error *err)
{
    const struct ug_parcel *failure = ug_cargo_find(cargo, UG_PARCEL_FAILURE);
    if (!failure)
        return true;
    char *rest;
    int line = (int)strtol(ug_parcel_text(arena, failure), &rest, 10);
    rest += *rest == ':';
    const char *file = strsep(&rest, "\n");
    enum ug_cause cause = ug_cause_named(failure->name);
    return ug_fail(err, ug_cause_verdict(cause) == UG_ERROR ? cause : UG_CAUSE_COMPILE,
                   (struct ug_place){file, line}, "%s", rest ? rest : "");
}

struct ug_bytes ug_cargo_pack(struct ug_arena *arena, struct ug_cargo cargo)
{
    struct ug_writer out = {arena};
    UG_EACH (parcel, cargo) {
        ug_putf(&out, "%s%d %zu %s\n", heading(arena), parcel->kind, parcel->bytes.size,
                parcel->name);
        ug_put_bytes(&out, parcel->bytes.start, parcel->bytes.size);
    }
    return (struct ug_bytes){ug_written(&out), out.length};
}

/* Moves `at` past the parcel. The bytes end with a NUL, at `end`. */
static bool read_parcel(struct ug_arena *arena, char **at, const char *end,
                        struct ug_parcel *parcel)
{
    if (!ug_starts_with(*at, heading(arena)))
        return false;
    unsigned long kind = strtoul(*at + strlen(heading(arena)), at, 10), size = strtoul(*at, at, 10);
    const char *name = strsep(at, "\n");
    if (!*at || kind >= UG_PARCEL_KINDS || size > (size_t)(end - *at) || *name++ != ' ' ||
        strchr(name, '/'))
        return false;
    *parcel = (struct ug_parcel){kind, name, {*at, size}};
    *at += size;
    return true;
}

struct ug_cargo ug_cargo_unpack(struct ug_arena *arena, struct ug_bytes packed, const char *path)
{
    struct ug_cargo cargo = {0};
    if (!packed.size)
        return cargo;
    char *at = memcpy(ug_alloc(arena, packed.size + 1), packed.start, packed.size);
    for (const char *end = at + packed.size; at < end;) {
        struct ug_parcel parcel;
        if (!read_parcel(arena, &at, end, &parcel)) {
            struct ug_error failure;
            ug_error_set(&failure, UG_CAUSE_COMPILE, (struct ug_place){path, 0},
                         "its twin is damaged, or from another version of ulpgate; clean the "
                         "build, and build it again");
            cargo.count = 0;
            ug_cargo_add_failure(arena, &cargo, &failure);
            break;
        }
        UG_PUSH(arena, cargo, parcel);
    }
    return cargo;
}

struct ug_cargo ug_cargo_of(struct ug_arena *arena, struct ug_bytes file, const char *path)
{
    return ug_cargo_unpack(arena, ug_elf_section(file, SECTION), path);
}

bool ug_cargo_attach(struct ug_arena *arena, struct ug_cargo cargo, const char *path,
                     struct ug_error *err)
{
    return ug_elf_append(arena, path, SECTION, ug_cargo_pack(arena, cargo), err);
}
