/* reference/guest/watch.h: records the launches and calls that the brief names, for a first case.
 */
#pragma once
#include "reference/guest/call.h"

/* Before any code runs. */
void ug_watch_launches(void);
void ug_watch_calls(void);

/* NULL unless the brief names this function. */
const struct ug_known_call *ug_watched_call(const char *symbol);

/* Copies its bytes as they are now. False if the run has kept too much already. */
bool ug_keep_memory(struct ug_seen_memory *memory, const void *bytes);
