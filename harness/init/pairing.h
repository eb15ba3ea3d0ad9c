/* harness/init/pairing.h: which function a kernel was ported from, and which parameter is which. */
#pragma once
#include "harness/init/request.h"

struct ug_pairing {
    const struct ug_signature *kernel, *function; /* `function` is NULL without an original */
    /* For each of the function's parameters, the kernel's that it matches, or NULL. */
    const struct ug_parameter **matches;
};

/* Whether the sources have the kernel and the function that are asked for. */
bool ug_has_candidates(struct ug_arena *arena, const struct ug_draft_request *request,
                       struct ug_error *err);
/* `wanted` may be NULL. */
bool ug_is_candidate(const struct ug_signature *signature, bool is_kernel, const char *wanted);
/* Of those, the two that are most alike. */
struct ug_pairing ug_pair(struct ug_arena *arena, const struct ug_draft_request *request);
/* Fills in the matches, and returns how alike the two are. */
int ug_match_parameters(struct ug_arena *arena, struct ug_pairing *pairing);

/* Without its namespaces and template arguments. */
const char *ug_bare_name(struct ug_arena *arena, const char *name);
/* Whether they differ only in case, and in what marks them as the host's or the device's. */
bool ug_same_stem(struct ug_arena *arena, const char *a, const char *b);

/* Whether a case can supply it: a number, or a pointer to numbers or plain structs. */
bool ug_can_supply(const struct ug_parameter *parameter);
