/* reference/amend/phrase.h: instructions, said in C again. What has no name reads "...". */
#pragma once
#include "reference/amend/outline.h"
#include "reference/run/amendment.h"

const char *ug_phrase_register(const struct ug_outline *outline, uint32_t reg);
const char *ug_phrase_result(const struct ug_outline *outline, const struct ug_insn *insn);
/* The name of the pointer or array that an address is based on, or NULL. */
const char *ug_array_of(const struct ug_outline *outline, uint32_t address);
/* Sets its `before` and `after`. */
void ug_phrase_proposal(const struct ug_outline *outline, struct ug_proposed_change *proposal);
