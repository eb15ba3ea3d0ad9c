/* harness/cli/cli.h: what the commands share. A command gets its own name as argv[0], and returns
 * the exit status. To add one, declare it here and give it a row in main.c. */
#pragma once
#include <stdatomic.h>
#include <stdio.h>

#include "base/error.h"
#include "reports/text.h"

int ug_command_bisect(int argc, char **argv);
int ug_command_budget(int argc, char **argv);
int ug_command_check(int argc, char **argv);
int ug_command_compare(int argc, char **argv);
int ug_command_init(int argc, char **argv);
int ug_command_report(int argc, char **argv);
int ug_command_sweep(int argc, char **argv);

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
