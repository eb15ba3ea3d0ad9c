/* reference/guest/roots.h: the wide values that host code still holds, for the collector.
 *
 * Nothing says which words of a stack or a register are tags, so all that could be are kept. */
#pragma once
#include "reference/guest/state.h"

/* For each thread, before it is given a tag. */
void ug_know_thread(void);
/* The other threads stand still meanwhile. */
void ug_mark_hosts_values(struct ug_entry_pool *pool);
