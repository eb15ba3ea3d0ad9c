/* reference/guest/centres.h: where a tap is a bracket, the value that its bound was made from. */
#pragma once
#include "reference/guest/statements.h"

/* Sets the statement's `centre`, if it makes the bound of one of the brief's taps. */
void ug_find_centre(struct ug_host_statement *statement);
/* For such a statement. */
void ug_keep_centre(const struct ug_host_statement *statement, const struct ug_cell x[2],
                    struct ug_cell result);
/* Puts it in place of the bound, among the operands of the bracket's comparison. False if the
 * latest is not this bound's. */
bool ug_take_centre(struct ug_host_statement *statement, const struct ug_bracket *bracket,
                    struct ug_cell x[2]);
