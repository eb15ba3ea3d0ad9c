/* gpu/steps.h: the commands that nvcc would run under the user's flags, as --dryrun prints them. */
#pragma once
#include "base/text.h"
#include "gpu/gpu.h"

/* In the name of every file that the steps read and write. */
#define UG_STEPS_STEM "ulpgate_any"

/* Each command is a list of words, and the first is its program. */
struct ug_commands {
    struct ug_strings *items;
    size_t count, capacity;
};

struct ug_steps {
    struct ug_commands asked; /* none if there are no flags */
    struct ug_commands usual; /* under no flags at all */
    struct ug_strings flags;  /* as nvcc takes them, without phases and outputs */
    struct ug_strings linked; /* further sources and libraries, which nvcc was not asked about */
    bool names_target;        /* false for -arch=native too, which is the case's own device */
    const char *identity;     /* stands for the flags, and the files that they name */
};

/* `for_gcc` is for code that nvcc will not compile: the variables that nvcc reads do not count, and
 * an option that it does not know is left to gcc. The answer is cached. */
bool ug_ask_steps(struct ug_arena *arena, const struct ug_build *build, bool for_gcc,
                  struct ug_steps *steps, struct ug_error *err);
