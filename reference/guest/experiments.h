/* reference/guest/experiments.h: a run that proposes amendments, or tries them. At its first launch
 * it makes a copy of its process for each in turn, which leaves an account of its own. */
#pragma once

/* Each does nothing in another run. They follow the loading of the program and the opening of the
 * device, and precede its closing. */
void ug_prepare_experiments(void);
void ug_open_experiments(void);
void ug_close_experiments(void);
