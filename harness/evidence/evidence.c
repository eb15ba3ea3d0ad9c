#include "harness/evidence/evidence.h"

bool ug_same_request(const struct ug_request *a, const struct ug_request *b)
{
    return strcmp(a->name, b->name) == 0 && a->side == b->side && a->number == b->number;
}

const struct ug_trial *ug_trial_for(const struct ug_evidence *evidence,
                                    const struct ug_request *request)
{
    UG_EACH (trial, evidence->trials)
        if (ug_same_request(&(*trial)->request, request))
            return *trial;
    return NULL;
}

struct ug_array ug_with_unwritten(struct ug_arena *arena, const struct ug_trial *checked, size_t k,
                                  struct ug_array array)
{
    const uint8_t *known = checked && checked->flags ? checked->flags[k] : NULL;
    if (!known)
        return array;
    array.flags =
        array.flags ? ug_copy(arena, array.flags, array.count) : ug_alloc(arena, array.count);
    for (size_t i = 0; i < array.count; i++)
        if (ug_array_bits(&array, i) == 0)
            array.flags[i] |= known[i] & UG_UNWRITTEN;
    return array;
}
