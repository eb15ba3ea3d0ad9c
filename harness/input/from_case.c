#include "harness/input/from_case.h"

struct ug_subject ug_subject_of_case(const struct ug_case *spec)
{
    return (struct ug_subject){
        .path = spec->path,
        .root = spec->root,
        .has_original = spec->has_original,
        .lift = spec->lift,
        .has_small = spec->has_small,
        .code = {spec->code[UG_PORT], spec->code[UG_ORIGINAL]},
        .jobs = {spec->jobs[UG_PORT], spec->jobs[UG_ORIGINAL]},
        .setup = spec->setup,
        .setup_place = spec->setup_place,
        .checks = {spec->checks.items, spec->checks.count},
        .allowances = {spec->allowances.items, spec->allowances.count},
        .limits = spec->limits,
        .seed = spec->seed,
        .timeout = spec->timeout,
    };
}
