/* gpu/twin/cargo.h: a twin, as it travels in a section of the ordinary object, library or program.
 *
 * The section is a row of parcels, so that those of several objects can be joined by `ld -r`. */
#pragma once
#include "gpu/twin/elf.h"

enum ug_parcel_kind {
    UG_PARCEL_OBJECT,    /* compiled with hooks */
    UG_PARCEL_UNIT,      /* base/unit.h */
    UG_PARCEL_IMAGE,     /* the twin of a program or shared library */
    UG_PARCEL_ABSENT,    /* gpu/twin/absent.h, for the image */
    UG_PARCEL_LIBRARY,   /* the path of a shared library that the image was linked with */
    UG_PARCEL_UNTWINNED, /* the name of a file that is in the image as it was, without hooks */
    UG_PARCEL_FAILURE,   /* why there is no twin */
    UG_PARCEL_KINDS,
};

struct ug_parcel {
    enum ug_parcel_kind kind;
    const char *name; /* fit to name a file */
    struct ug_bytes bytes;
};

struct ug_cargo {
    struct ug_parcel *items;
    size_t count, capacity;
};

void ug_cargo_add_text(struct ug_arena *arena, struct ug_cargo *cargo, enum ug_parcel_kind kind,
                       const char *name, const char *text);
bool ug_cargo_add_file(struct ug_arena *arena, struct ug_cargo *cargo, enum ug_parcel_kind kind,
                       const char *name, const char *path, struct ug_error *err);
void ug_cargo_add_failure(struct ug_arena *arena, struct ug_cargo *cargo,
                          const struct ug_error *failure);

/* The first of its kind, or NULL. */
const struct ug_parcel *ug_cargo_find(struct ug_cargo cargo, enum ug_parcel_kind kind);
const char *ug_parcel_text(struct ug_arena *arena, const struct ug_parcel *parcel);
/* False, with that error, if it holds a failure. */
bool ug_cargo_is_sound(struct ug_arena *arena, struct ug_cargo cargo, struct ug_error *err);

struct ug_bytes ug_cargo_pack(struct ug_arena *arena, struct ug_cargo cargo);
/* A copy. What is damaged or from another version of ulpgate becomes a failure, at `path`. */
struct ug_cargo ug_cargo_unpack(struct ug_arena *arena, struct ug_bytes packed, const char *path);

/* That of an ELF file; empty if it has none. */
struct ug_cargo ug_cargo_of(struct ug_arena *arena, struct ug_bytes file, const char *path);
bool ug_cargo_attach(struct ug_arena *arena, struct ug_cargo cargo, const char *path,
                     struct ug_error *err);
