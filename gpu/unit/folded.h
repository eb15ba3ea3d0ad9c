/* gpu/unit/folded.h: what the compilers make of arithmetic on constants, and what it means.
 *
 * `const double pi = 4 * atan(1.0)` reaches host and device as rounded bits. Worked out here both
 * as a compiler does and exactly, it is a literal like any other, and means the same on both. This
 * is no parser of C++: where it misreads, it gives bits that the program does not have. */
#pragma once
#include "base/lifted.h"
#include "gpu/source/tokens.h"

/* Fortran's `**`. */
#define UG_POWER "@"

/* Adds a literal for each constant expression of the user's that rounds. */
void ug_list_folded(struct ug_tokens *tokens, struct ug_lifted *lifted);
