/* gpu/choices.h: what the user's flags choose, read off the steps that nvcc would take under them.
 * Paths are absolute, and portable where a compiler gets them. */
#pragma once
#include "gpu/targets.h"

struct ug_choices {
    const char *identity; /* stands for the flags and the files that they name; NULL for none */

    /* As gcc takes them. */
    struct ug_strings preprocessor; /* folders, and the macros that set up system headers */
    struct ug_strings host;         /* the host compiler's other options */
    struct ug_strings linker;
    struct ug_strings deferred;  /* the options that `prologue` stands for */
    struct ug_strings standards; /* each -std, of any language */
    /* As nvcc takes them. */
    struct ug_strings dialect; /* what the source means, for every build */
    struct ug_strings device;  /* how its device code is made, for all but the analysis build */

    const char *prologue;        /* the other macros, then the headers of -include, as source */
    struct ug_strings folders;   /* searched for headers */
    struct ug_strings libraries; /* files that `linker` may name */
    struct ug_images images;
    struct ug_image target; /* the image for the case's device, as machine code */
    int cxx_standard;       /* 11, which our own code needs, 14, 17 or 20 */
    bool is_strict_c, optimises, is_relocatable, fast_math, no_contraction;
};

/* See ug_ask_steps for `for_gcc`. */
bool ug_read_choices(struct ug_arena *arena, const struct ug_build *build, bool for_gcc,
                     struct ug_choices *choices, struct ug_error *err);

/* nvcc, with the options that decide what the preprocessor makes of a source. */
struct ug_strings ug_nvcc_command(struct ug_arena *arena, const struct ug_toolchain *tools,
                                  const struct ug_choices *choices);
