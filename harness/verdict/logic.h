/* harness/verdict/logic.h: what a gap between the two exact results means. It is a bug only when
 * nothing else could have made it. */
#pragma once
#include "harness/verdict/comparison.h"

/* Whether each element of the gap passes `test`. */
bool ug_throughout_gap(const struct ug_conclusions *known,
                       bool (*test)(const struct ug_conclusions *known, size_t k, size_t i));
/* Answers the gap with a finding that has the worst element's two values, and the pattern of the
 * wrong ones. */
struct ug_finding *ug_report_gap(struct ug_ruling *ruling, enum ug_cause cause,
                                 struct ug_place place, const char *message);
/* For hints: what `method` would have to be, with room to spare. */
const char *ug_method_hint(const struct ug_grounds *given, struct ug_ruling *ruling);
/* The same for any element of it. */
bool ug_anywhere_in_gap(const struct ug_conclusions *known,
                        bool (*test)(const struct ug_conclusions *known, size_t k, size_t i));
