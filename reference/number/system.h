/* reference/number/system.h: a number system from its start to what it leaves in the run. */
#pragma once
#include "reference/number/arith.h"

/* The system that the options name, in the run's arena. `lead` is NULL but for a worker, which
 * shares its lead's pool and literals. */
struct ug_numbers *ug_numbers_open(const struct ug_numbering *program,
                                   const struct ug_run_options *options, struct ug_run *run,
                                   struct ug_numbers *lead);
/* Adds what a worker has counted to its lead's. */
void ug_numbers_hand_in(struct ug_numbers *worker);
void ug_numbers_close(struct ug_numbers *lead);

static inline bool ug_numbers_record(const struct ug_numbers *n)
{
    return n->options->record && n->arith.keeps_history;
}

/* For a recorded run: the tag that makes an input a node of the tape. */
ug_tag ug_numbers_input(struct ug_numbers *n, enum ug_type type, uint64_t bits, size_t buffer,
                        size_t index);
/* An array for `count` of a wide system's values, and then its element i. Returns that one's node.
 */
struct ug_array ug_numbers_array(struct ug_numbers *n, size_t count);
uint32_t ug_numbers_output(struct ug_numbers *n, enum ug_type type, struct ug_cell cell,
                           struct ug_array *array, size_t i);
