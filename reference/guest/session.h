/* reference/guest/session.h: one run of the program, from its brief to its account. */
#pragma once
#include "reference/guest/roots.h"

/* Reads the brief. A library's constructor may need that before the guest's own has run. */
void ug_open_guest(void);
/* Writes the account, and ends the process. */
__attribute__((noreturn)) void ug_end_run(int status, int signal);

/* As ug_guest_enter and ug_guest_leave, for a hook: those are called for every operation. */
static inline void ug_begin_hook(void)
{
    ug_lock_guest();
    if (ug_guest_thread.is_known)
        return;
    ug_open_guest();
    ug_know_thread();
}

static inline void ug_end_hook(void)
{
    if (ug_guest_machine()->status.stopped)
        ug_end_run(0, 0);
    ug_unlock_guest();
}
