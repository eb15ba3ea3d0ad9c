/* gpu/cache.h: compiled results, found again without running a compiler.
 *
 * A recipe's key names the list of files that its last build read. The key and the present state
 * of those files, and of any that it may have looked for (gpu/search.h), together name the folder
 * of results, which appears whole or not at all.
 * Keys, lists and results name files as gpu/paths.h does, so they serve a copy of the case too. */
#pragma once
#include "gpu/gpu.h"
#include "gpu/process.h"

/* Set for every compiler that ulpgate starts, so that a stand-in for it does nothing of its own. */
#define UG_NO_TWINS "ULPGATE_NO_TWINS"

struct ug_workshop;

struct ug_recipe {
    const struct ug_toolchain *tools;
    struct ug_deadline deadline;
    const char *root;          /* where the compilers run; may be NULL */
    struct ug_strings key;     /* everything but files that the result depends on; portable */
    struct ug_strings folders; /* searched for headers */
    struct ug_strings inputs;  /* files that matter though no compiler lists them */
    /* Leaves the results in the workshop's folder. */
    bool (*make)(struct ug_workshop *shop, const void *context, struct ug_error *err);
    const void *context;
    struct ug_place flags_place; /* for a compiler's complaint about an option */
};

struct ug_workshop {
    struct ug_arena *arena;
    const struct ug_recipe *recipe;
    const char *folder;  /* kept */
    const char *scratch; /* deleted */
    int headers;         /* a descriptor on which gcc lists the files that it reads */
    bool heeds_nvcc_variables;
};

/* The variables from which nvcc takes flags, in its order; NULL ends them. Only the question of
 * what the flags mean sees them, so that no build gets them twice. */
extern const char *const ug_nvcc_variables[];

/* The folder of the recipe's results, made if need be, or NULL. */
const char *ug_cached(struct ug_arena *arena, const struct ug_recipe *recipe, struct ug_error *err);

/* For work that is not kept. The caller closes `headers` and removes `folder`. */
bool ug_workshop_open(struct ug_arena *arena, const struct ug_recipe *recipe,
                      struct ug_workshop *shop, struct ug_error *err);

/* The path of the new file, or NULL. */
const char *ug_save(struct ug_arena *arena, const char *folder, const char *name, const char *text,
                    struct ug_error *err);
char *ug_load(struct ug_arena *arena, const char *folder, const char *name, struct ug_error *err);

void ug_remove_tree(const char *path);

/* Runs a compiler. `log`, which may be NULL, gets what it printed even if it fails; it stays NULL
 * if the compiler did not run to its end. */
bool ug_compile(struct ug_workshop *shop, struct ug_strings command, const char **log,
                struct ug_error *err);

/* Every file that the compilers have read so far, by its portable name. */
struct ug_strings ug_files_read(const struct ug_workshop *shop);

/* `text`, such as a flag that names a result, in words that hold when the cache is moved. */
const char *ug_wherever_cached(struct ug_arena *arena, const struct ug_toolchain *tools,
                               const char *text);
/* Parts of keys: 32 hexadecimal digits that stand for the contents. */
const char *ug_digest(struct ug_arena *arena, const void *bytes, size_t size);
const char *ug_strings_digest(struct ug_arena *arena, struct ug_strings parts);
/* Its stamp, if the file cannot be read. */
const char *ug_file_digest(struct ug_arena *arena, const char *path);
/* Changes when the file is replaced or written to. */
const char *ug_file_stamp(struct ug_arena *arena, const char *path);
