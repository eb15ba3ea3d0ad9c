/* gpu/mark/mark.h: rewrites preprocessed host code so that nvcc compiles it for the device, with
 * its math functions named and its constants unfolded. docs/lifting.md lists the rewrites. */
#pragma once
#include "gpu/diagnostics.h"
#include "gpu/writer.h"

#define UG_RENAMED "__ulp_"
#define UG_RENAMED_BUILTIN "__ulp_builtin_" /* until the PTX is tidied */

enum ug_repair_kind {
    UG_KEEP_CONSTANT,   /* leave the variable `text` a constant expression */
    UG_INITIALISE_LATE, /* run the initialiser of the static variable at `place` as code */
    UG_LAUNCH_BY_HAND,  /* make the launches at `place` without `<<<` */
    UG_LEAVE_ON_HOST,   /* do not mark the library's function at `place` */
    UG_FLATTEN_ARRAYS,  /* turn the variable-length arrays at `place` into pointers */
    UG_KEEP_LINE,       /* leave the numbers at `place` as they are */
    UG_REFUSE_FUNCTION, /* make the function at `place` stop, saying `text` */
};

/* What the compiler's errors in earlier attempts have taught. */
struct ug_repair {
    enum ug_repair_kind kind;
    struct ug_place place;
    const char *text;
};

struct ug_repairs {
    struct ug_repair *items;
    size_t count, capacity;
};

struct ug_marked {
    const char *text;
    UG_LIST(struct ug_literal) literals;
    struct ug_findings warnings;
    struct ug_strings late_variables; /* declared `extern`; the PTX must define them */
    struct ug_marker *marker;
};

/* `toolkit` is how the paths of CUDA's headers begin. `is_c` makes the `run` block C. */
bool ug_mark_source(struct ug_arena *arena, const char *text, const char *toolkit, bool is_c,
                    struct ug_repairs repairs, struct ug_marked *marked, struct ug_error *err);

/* Adds repairs for the errors that compiling `marked` gave. False if it finds none to add. */
bool ug_plan_repairs(struct ug_arena *arena, const struct ug_marked *marked,
                     struct ug_diagnostics errors, struct ug_repairs *repairs);

/* Why the compiler's error stops the lifting, and a way round it. */
const char *ug_explain_refusal(struct ug_arena *arena, const struct ug_diagnostic *error);

/* Whether a library function of this name is called as UG_RENAMED followed by the name. */
bool ug_is_renamed(const char *name);
