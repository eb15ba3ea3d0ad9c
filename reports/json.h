/* reports/json.h: results as JSON, format 1. What is written reads back whole. */
#pragma once
#include <jansson.h>

#include "base/error.h"
#include "reports/writers.h"

/* Infinities and NaN become strings. */
json_t *ug_json_real(double value);
/* Null for NULL. Bytes that are not UTF-8 become U+FFFD. */
json_t *ug_json_text(struct ug_arena *arena, const char *text);
/* Writes a whole document, and frees it. */
void ug_json_dump(FILE *out, json_t *top);

/* Both append to `results`, whose items live in `arena`, and add nothing if they fail. `origin`
 * names the text in errors. */
bool ug_json_parse(struct ug_arena *arena, const char *origin, const char *text, size_t size,
                   struct ug_results *results, struct ug_error *err);
bool ug_json_read(struct ug_arena *arena, const char *path, struct ug_results *results,
                  struct ug_error *err);
