/* harness/init/draft.h: a first case file, from the signatures of a port and its original. */
#pragma once
#include "base/error.h"
#include "gpu/signatures.h"

/* Paths and flags are written as they are given. */
struct ug_draft_request {
    const char *root;              /* NULL if it is the case's own folder */
    const char *port, *original;   /* `original` may be NULL */
    const char *flags;             /* may be NULL */
    const char *kernel, *function; /* NULL chooses the pair that is most alike */
    struct ug_signatures kernels, functions;
};

/* The text of the case file, or NULL. */
const char *ug_draft_case(struct ug_arena *arena, const struct ug_draft_request *request,
                          struct ug_error *err);
