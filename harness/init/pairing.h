/* harness/init/pairing.h: which function a kernel was ported from, and which parameter is which. */
#pragma once
#include "base/error.h"
#include "base/text.h"
#include "gpu/signatures.h"

/* Paths and flags are written as they are given. */
struct ug_draft_request {
    const char *root;              /* NULL if it is the case's own folder */
    const char *port, *original;   /* `original` may be NULL */
    const char *flags;             /* may be NULL */
    const char *kernel, *function; /* NULL chooses the pair that is most alike */
    struct ug_signatures kernels, functions;
};

struct ug_pairing {
    const struct ug_signature *kernel, *function; /* `function` is NULL without an original */
    /* For each of the function's parameters, the kernel's that it matches, or NULL. */
    const struct ug_parameter **matches;
};

bool ug_pair(struct ug_arena *arena, const struct ug_draft_request *request,
             struct ug_pairing *pairing, struct ug_error *err);

/* Whether a case can supply it: a number, or a pointer to numbers or plain structs. */
bool ug_can_supply(const struct ug_parameter *parameter);
