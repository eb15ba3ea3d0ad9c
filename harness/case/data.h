/* harness/case/data.h: arrays read from files: .npy, raw binary, CSV and plain text. */
#pragma once
#include "harness/case/values.h"

/* A .npy file is known by its first bytes; .csv, .tsv and .txt are text; .bin and .raw are raw
 * and little-endian. Any other file is text if it holds only text. An empty file is an error. */
bool ug_data_read(struct ug_arena *arena, const char *path, const struct ug_data_request *request,
                  struct ug_data *data, struct ug_error *err);

/* The most bytes that one case's buffers, or one file, may take: half of this machine's memory. */
size_t ug_data_limit(void);
