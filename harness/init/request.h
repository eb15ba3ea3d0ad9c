/* harness/init/request.h: what a first case is to be made from. */
#pragma once
#include "base/text.h"
#include "gpu/signatures.h"

/* Paths and flags are written as they are given. */
struct ug_draft_request {
    const char *root;                 /* NULL if it is the case's own folder */
    const char *folder;               /* the case's, with a closing slash; or "" */
    struct ug_strings port, original; /* the second may be empty */
    const char *flags;                /* may be NULL */
    const char *kernel, *function;    /* NULL chooses the pair that is most alike */

    const struct ug_toolchain *tools;
    struct ug_code code; /* with no files */
    struct ug_strings arguments;
    double timeout; /* of the watched run, in seconds */
    int jobs;
    const atomic_bool *cancel;

    struct ug_signatures kernels, functions; /* with no original, both are the port's */
};

static inline bool ug_wants_original(const struct ug_draft_request *request)
{
    return request->original.count || request->function;
}

struct ug_code ug_code_of(struct ug_arena *arena, const struct ug_draft_request *request,
                          struct ug_strings paths, bool is_port);
/* Fills in the signatures. See ug_read_signatures for `instances`. */
bool ug_read_sides(struct ug_arena *arena, struct ug_draft_request *request,
                   struct ug_strings instances, struct ug_error *err);
