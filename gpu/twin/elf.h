/* gpu/twin/elf.h: what twins need to know of objects, archives, libraries and programs.
 *
 * Only little-endian 64-bit ELF counts. What is damaged reads as if it were absent. */
#pragma once
#include "base/error.h"
#include "base/text.h"

struct ug_bytes {
    const char *start;
    size_t size;
};

/* Empty for anything but a regular file that can be read. */
struct ug_bytes ug_map(const char *path);
void ug_unmap(struct ug_bytes file);
bool ug_write_bytes(const char *path, struct ug_bytes bytes, struct ug_error *err);

/* ET_REL, ET_EXEC or ET_DYN; ET_NONE if it is not ELF. */
int ug_elf_type(struct ug_bytes file);
struct ug_bytes ug_elf_section(struct ug_bytes file, const char *name);
/* These point into the file, or are NULL. */
const char *ug_elf_soname(struct ug_bytes file);
const char *ug_elf_interpreter(struct ug_bytes file);

enum ug_symbol_role {
    UG_SYMBOL_NEEDED,   /* by an object, and not weakly */
    UG_SYMBOL_EXPORTED, /* by a shared library */
    UG_SYMBOL_SOURCE,   /* the name of a file that was compiled into an object */
    UG_SYMBOL_VARIABLE, /* that may be written */
};

/* The names point into the file. */
struct ug_strings ug_elf_symbols(struct ug_arena *arena, struct ug_bytes file,
                                 enum ug_symbol_role role);

/* Adds a section that is never loaded, and that only `ld -r` passes on. Nothing else in the file
 * moves, and after a failure it is as it was. */
bool ug_elf_append(struct ug_arena *arena, const char *path, const char *name,
                   struct ug_bytes contents, struct ug_error *err);

struct ug_member {
    const char *name;
    struct ug_bytes bytes;
};

struct ug_members {
    struct ug_member *items;
    size_t count, capacity;
};

/* None if it is no archive. A thin archive's are read from beside `path`. */
struct ug_members ug_archive_members(struct ug_arena *arena, const char *path,
                                     struct ug_bytes file);
