/* reference/observe/names.h: threads and memory, in the user's own names. */
#pragma once
#include "reference/observe/log.h"

void ug_locate_thread(const struct ug_log *log, struct ug_thread thread, uint32_t block[3],
                      uint32_t index[3]);
/* "block 3, thread 17" */
const char *ug_name_position(struct ug_log *log, const uint32_t block[3], const uint32_t index[3]);
/* Adds a note that says what the thread did at `site`. */
void ug_note_thread(struct ug_log *log, struct ug_finding *finding, const char *label,
                    uint32_t site, struct ug_thread thread);
/* Notes the present kernel and launch, if any, with the given lane as the thread at fault. */
void ug_blame_lane(struct ug_log *log, struct ug_finding *finding, uint32_t lane);

const char *ug_name_area(struct ug_log *log, const struct ug_area *area);
/* "u[256]", for a byte offset that may lie outside the area. It becomes the finding's element. */
const char *ug_name_cell(struct ug_log *log, const struct ug_area *area, int64_t offset,
                         unsigned size, struct ug_finding *finding);
