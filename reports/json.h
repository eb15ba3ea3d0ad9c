/* reports/json.h: results as JSON, format 1. What is written reads back whole. */
#pragma once
#include <jansson.h>
#include <stdio.h>

#include "base/error.h"
#include "base/result.h"

/* Infinities and NaN become strings. */
json_t *ug_json_real(double value);
void ug_json_write(FILE *out, const struct ug_results *results);

/* Both append to `results`, whose items live in `arena`, and add nothing if they fail. `origin`
 * names the text in errors. */
bool ug_json_parse(struct ug_arena *arena, const char *origin, const char *text, size_t size,
                   struct ug_results *results, struct ug_error *err);
bool ug_json_read(struct ug_arena *arena, const char *path, struct ug_results *results,
                  struct ug_error *err);
