/* harness/case/table.h: numbers in CSV and plain text. */
#pragma once
#include "harness/case/values.h"

/* `text` is as ug_text_decode leaves it. */
bool ug_table_parse(struct ug_arena *arena, const char *path, const char *text,
                    const struct ug_data_request *request, struct ug_data *data,
                    struct ug_error *err);
