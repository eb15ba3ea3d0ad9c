/* reports/words.h: the phrases and tables that every format shares, as plain text. */
#pragma once
#include "base/result.h"
#include "base/text.h"

/* Three significant digits: "0.5", "412", "8.1e6". */
const char *ug_number_text(struct ug_arena *arena, double value);
/* "34,000,000". */
const char *ug_count_text(struct ug_arena *arena, size_t count);
/* "port.cu:12", or "" for nowhere. */
const char *ug_place_text(struct ug_arena *arena, struct ug_place place);
/* "u[3][17]". */
const char *ug_element_text(struct ug_arena *arena, const struct ug_output *output, size_t index);
/* "64 ULP or rel 1e-5". */
const char *ug_budget_text(struct ug_arena *arena, const struct ug_output *output);
/* "u: 4,097 float, budget 64 ULP". */
const char *ug_output_text(struct ug_arena *arena, const struct ug_output *output);
/* "bug (race)", "warning (promotion)" or "allowed (race)". */
const char *ug_finding_label(struct ug_arena *arena, const struct ug_finding *finding,
                             bool is_warning);

/* "heat [n=255]", and the run where there are several. */
const char *ug_title_text(struct ug_arena *arena, const struct ug_result *result);
/* "bug (race)". */
const char *ug_verdict_text(struct ug_arena *arena, const struct ug_result *result);
/* What `expect` and the baseline make of the verdict: "as expected", or NULL. */
const char *ug_gate_text(struct ug_arena *arena, const struct ug_result *result);
/* Both: "bug (race), as expected". */
const char *ug_standing_text(struct ug_arena *arena, const struct ug_result *result);
/* Never NULL. */
const char *ug_reason_text(const struct ug_result *result);
/* One sentence, for a reader who is new to all this. */
const char *ug_verdict_meaning(enum ug_verdict verdict);
const char *ug_cause_meaning(enum ug_cause cause);
const char *ug_cause_consequence(enum ug_cause cause);
const char *ug_cause_advice(enum ug_cause cause);
/* "emulated (no GPU ran)", or the GPU's model; NULL where nothing ran. */
const char *ug_device_text(const struct ug_result *result);
const char *ug_path_text(const struct ug_result *result, enum ug_path path);
/* The path of a place's file from the working folder if it lies under it, or else absolute. It has
 * no link, "." or "..". */
const char *ug_file_from_here(struct ug_arena *arena, const struct ug_result *result,
                              const char *file);
/* The stored source line, or NULL. */
const char *ug_source_at(const struct ug_result *result, struct ug_place place);
/* The output that is furthest out on the port's path, or NULL if none was measured. */
const struct ug_output *ug_worst_output(const struct ug_result *result);
/* "7%": how much of its budget the port uses. NULL if it is over, exact, or has no stated budget.
 */
const char *ug_used_text(struct ug_arena *arena, const struct ug_output *output);
/* The reason as a sentence, or "" where the first finding says the same. */
const char *ug_reason_sentence(struct ug_arena *arena, const struct ug_result *result);
/* "12 cases: 10 pass, 2 bug (1 expected). 1 failed.". */
const char *ug_summary_text(struct ug_arena *arena, const struct ug_results *results);
/* The lines that go with the summary: "device: 9 cases on NVIDIA H200; 1 case emulated (why)", and
 * the suite's warnings. */
struct ug_strings ug_summary_notes(struct ug_arena *arena, const struct ug_results *results);

/* The first row is the header. */
struct ug_table {
    size_t columns;
    uint64_t numeric; /* a bit for each column that aligns right */
    struct ug_strings cells;
};

struct ug_table ug_paths_table(struct ug_arena *arena, const struct ug_result *result,
                               const struct ug_output *output);
struct ug_table ug_worst_table(struct ug_arena *arena, const struct ug_output *output);
/* A row for each case. */
struct ug_table ug_overview_table(struct ug_arena *arena, const struct ug_results *results);
/* Each case in each run. No cells unless the results come from several runs. */
struct ug_table ug_runs_table(struct ug_arena *arena, const struct ug_results *results);
/* Device, toolkit, flags and the like, as name and value, without a header. */
struct ug_table ug_facts_table(struct ug_arena *arena, const struct ug_result *result);
/* What a whole program was compared with; NULL for NULL. */
const char *ug_pairing_text(const char *pairing);
