/* reference/guest/chance.h: what follows the seed, for those who open files and name processes. */
#pragma once
#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

/* What getpid gives the program. No real process has it. */
pid_t ug_seeded_pid(void);

/* For whatever the program has just opened, or failed to: a random device will follow the seed.
 * Each returns what the program is to have. */
int ug_seeded_descriptor(int descriptor);
FILE *ug_seeded_stream(FILE *stream);
bool ug_is_random_device(int descriptor);
