/* reference/exec/lifetime.h: a machine, from its start to its end. */
#pragma once
#include "reference/exec/machine.h"

/* Starts `run` afresh. Listeners and libraries are added after this, before any code runs. */
void ug_open_machine(struct ug_machine *m, const struct ug_program *program,
                     const struct ug_numbering *numbering, const struct ug_run_options *options,
                     struct ug_run *run, struct ug_error *err);
/* One with its lead's memory, wide values and libraries, and no listeners. */
void ug_open_worker(struct ug_machine *m, struct ug_machine *lead, struct ug_run *run,
                    struct ug_error *err);
/* Its workers too. */
void ug_close_machine(struct ug_machine *lead);
