/* gpu/flags.h: the user's flags, sorted by which compiler and which step takes them. */
#pragma once
#include "base/text.h"
#include "gpu/gpu.h"

struct ug_flags {
    struct ug_strings preprocessor; /* -D, -U, -I and -include, for either compiler */
    struct ug_strings late_macros;  /* "NAME=VALUE" or "NAME", to define after CUDA's headers */
    struct ug_strings nvcc;         /* for every use of nvcc that keeps the user's choices */
    struct ug_strings dialect;      /* those of `nvcc` that the analysis build needs too */
    struct ug_strings gcc;
    struct ug_strings linker;
    struct ug_strings folders;             /* searched for headers */
    struct ug_strings libraries;           /* files that `linker` may name */
    const char *c_standard, *cxx_standard; /* "c99", "c++20", or NULL */
    const char *arch;
    bool fast_math, no_contraction;
};

/* Flags that choose the output or the steps (-o, -c) are dropped. Paths become absolute, and
 * portable where a compiler gets them. */
struct ug_flags ug_sort_flags(struct ug_arena *arena, const struct ug_toolchain *tools,
                              const struct ug_code *code);
