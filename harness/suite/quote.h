/* harness/suite/quote.h: source lines for a result, so that its reports need no other file. */
#pragma once
#include "base/result.h"

/* Stores the source lines around the places that the result's findings name, and around
 * what no run visited. */
void ug_quote_source(struct ug_result *result);
