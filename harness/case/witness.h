/* harness/case/witness.h: one input of a case, as a small file that replays it. */
#pragma once
#include "base/text.h"
#include "harness/case/spec.h"

struct ug_witness {
    const char *path;      /* of its own file; NULL if it has none */
    const char *case_path; /* as it is read, from the working folder; may be NULL */
    uint64_t seed;
    bool has_seed;
    struct ug_strings settings; /* "NAME=VALUE" */
    /* Over those: larger sizes that show the same bug. Among more elements its line is plainer. */
    struct ug_strings wider;
    uint64_t every;  /* there, the draws' values come again after so many elements; 0 for once */
    bool is_steered; /* otherwise it is the case's own input */
    struct ug_steering steering;
};

bool ug_witness_read(struct ug_arena *arena, const char *path, struct ug_witness *witness,
                     struct ug_error *err);
/* Its file, but for the line that names the case, which ug_witness_heading gives. */
const char *ug_witness_text(struct ug_arena *arena, const struct ug_witness *witness);
const char *ug_witness_heading(struct ug_arena *arena, const char *words, const char *case_path);

/* `base`, with the witness's input. The settings of `base` prevail. */
struct ug_case_choice ug_witness_choice(struct ug_arena *arena, const struct ug_witness *witness,
                                        struct ug_case_choice base);
/* Whether the case, evaluated for it, took every value as it stands. */
bool ug_witness_fits(const struct ug_witness *witness, const struct ug_case *loaded,
                     struct ug_error *err);
