/* reference/guest/marks.h: in the checked run of a case, follows unwritten data through host code,
 * by the marks that reference/observe gives it on the device. */
#pragma once
#include "reference/exec/copy.h"
#include "reference/guest/statements.h"

extern const struct ug_tagging ug_host_mark_tagging;

void ug_mark_unwritten(void *start, uint64_t size);
/* With the bytes, in pieces of `step`. */
void ug_download_marks(char *to, const struct ug_reached *source, uint64_t size, unsigned step);
/* What a piece of the host's memory is on the device. */
struct ug_cell ug_marked_for_device(struct ug_cell cell);

/* These give the tag of the result. */
ug_tag ug_marked_load(struct ug_hook_site *site, const void *address, ug_tag tag);
ug_tag ug_marked_operation(const struct ug_hook_site *site,
                           const struct ug_host_statement *statement, const struct ug_cell x[3]);
