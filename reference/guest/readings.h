/* reference/guest/readings.h: the values that pass the brief's taps. */
#pragma once
#include "reference/guest/statements.h"

void ug_open_readings(void);
/* Sets the statement's `reading` and `test`, if the brief taps it. */
void ug_find_taps(struct ug_host_statement *statement);

/* These are for a statement that has such a tap, and return the result to go on with. */
struct ug_cell ug_read_meeting(struct ug_host_statement *statement, struct ug_cell result,
                               const struct ug_cell x[2], bool is_related);
struct ug_cell ug_read_test(const struct ug_host_statement *statement, struct ug_cell result,
                            const struct ug_cell x[2]);
void ug_read_load(const struct ug_host_statement *statement, struct ug_cell value);
/* Of memcmp. True if it is to say that they are equal. */
bool ug_read_blocks_meeting(const struct ug_host_statement *statement, const void *const blocks[2],
                            uint64_t size, bool differ);

/* Bytes that have come from the device in the present call, if that is tapped. */
void ug_read_result(const void *at, uint64_t size);
/* Part k of the present call. `type` is one of the hooks'; for a block it may be UG_HOOK_OTHER. */
void ug_read_print(uint32_t k, uint8_t type, struct ug_cell value);
void ug_read_printed_block(uint32_t k, uint8_t type, const void *at, uint64_t size);

/* For what a kernel prints. */
struct ug_datum ug_datum_of(struct ug_machine *m, enum ug_type type, struct ug_cell cell);
void ug_add_print(struct ug_tap tap, struct ug_datum datum);
