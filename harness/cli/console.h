/* harness/cli/console.h: complaints, signals and the terminal. */
#pragma once
#include <stdatomic.h>
#include <stdio.h>

#include "base/error.h"
#include "reports/text.h"

/* These print "ulpgate: ..." on stderr, and return the exit status of an error. */
UG_PRINTF(1, 2) int ug_complain(const char *format, ...);
int ug_complain_of(const struct ug_error *err);

/* From here on, Ctrl-C, SIGTERM and SIGHUP only set the flag that this returns. The command then
 * winds up, and main says so and dies of the signal. */
const atomic_bool *ug_catch_interrupts(void);
bool ug_interrupted(void);
/* Does not return if a signal was caught. */
void ug_die_if_interrupted(void);
/* Lets a write to a closed pipe, or past a file size limit, fail as any other write does. */
void ug_survive_failed_writes(void);
/* Fails, having said so, if any of standard output was lost. */
bool ug_flush_output(void);

/* Colour on a terminal unless NO_COLOR is set, and the terminal's width. */
struct ug_text_style ug_style_for(FILE *out);
