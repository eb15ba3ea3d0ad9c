/* reference/guest/marks.h: in a checked run, follows unwritten data through host code, by the marks
 * that reference/observe gives it on the device. A load of filler is where one starts. */
#pragma once
#include "reference/exec/copy.h"
#include "reference/guest/statements.h"

/* For any IEEE run: it leaves the other tags to the survey. */
extern const struct ug_tagging ug_host_mark_tagging;

void ug_open_marks(void);

static inline bool ug_is_mark(ug_tag tag)
{
    return ug_is_pair(tag);
}

/* With the bytes, in pieces of `step`. */
void ug_download_marks(char *to, const struct ug_reached *source, uint64_t size, unsigned step);
/* What a piece of the host's memory is on the device. */
struct ug_cell ug_marked_for_device(const char *at, unsigned size);

/* Before any store of an IEEE run. */
void ug_marked_store(void *address, unsigned size, struct ug_cell cell);
/* These give the result's mark, or 0. */
ug_tag ug_marked_load(struct ug_hook_site *site, const void *address, uint8_t type, ug_tag tag);
ug_tag ug_marked_operation(const struct ug_hook_site *site,
                           const struct ug_host_statement *statement, const struct ug_cell x[3]);

/* For what the present call prints or writes. */
void ug_marked_output(uint8_t type, ug_tag tag);
void ug_marked_block_output(struct ug_hook_site *site, uint8_t type, const char *at, uint64_t size);
