/* harness/cli/build.h: ulpgate as one of a build's compilers; see gpu/twin/stand_ins.h. */
#pragma once
#include <stdbool.h>

/* Whether the program's first argument asks for that. */
bool ug_is_stand_in_option(const char *word);
/* `argv` starts with that argument. Returns the exit status, unless it becomes the compiler. */
int ug_stand_in(char **argv);
