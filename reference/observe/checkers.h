/* reference/observe/checkers.h: every checker, and which of them a run has. */
#pragma once
#include "reference/observe/log.h"

/* Seats those that the log's options ask for. */
void ug_seat_checkers(struct ug_log *log, struct ug_audience *audience);
