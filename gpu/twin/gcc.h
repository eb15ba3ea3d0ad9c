/* gpu/twin/gcc.h: the command lines of gcc, g++ and gfortran. */
#pragma once
#include "base/text.h"

enum ug_source_kind { UG_NO_SOURCE, UG_C_SOURCE, UG_FORTRAN_SOURCE, UG_CUDA_SOURCE, UG_ASSEMBLY };

/* `language` is that of -x, or NULL to go by the suffix. C++ counts as C, and a header as neither.
 */
enum ug_source_kind ug_source_kind_of(const char *path, const char *language);

struct ug_gcc_argument {
    const char *option;      /* "-I", however it was spelt; "" for an input file */
    const char *value;       /* "" if it has none */
    const char *language;    /* of an input file: that of -x, or NULL */
    struct ug_strings words; /* which mean this alone */
};

struct ug_gcc_arguments {
    struct ug_gcc_argument *items;
    size_t count, capacity;
};

/* Those after the command's first word, with options files read from `folder`. Each item of a -Wl
 * list becomes an -Xlinker, and -x is noted in the inputs that it governs. */
struct ug_gcc_arguments ug_read_gcc_arguments(struct ug_arena *arena, const char *folder,
                                              struct ug_strings command);

/* Whether any of the blank-separated options is there. */
bool ug_gcc_has(struct ug_gcc_arguments arguments, const char *options);
/* The value of the last such option, or NULL. */
const char *ug_gcc_value(struct ug_gcc_arguments arguments, const char *option);
