#include "harness/runs/build.h"

#include "base/parallel.h"

bool ug_find_means(struct ug_arena *arena, const struct ug_subject *subject,
                   const struct ug_check_options *options, struct ug_deadline deadline,
                   struct ug_means *means, struct ug_error *err)
{
    *means =
        (struct ug_means){options, deadline, options->jobs > 0 ? options->jobs : ug_core_count()};
    struct ug_toolchain tools;
    if (!ug_toolchain_find(arena, &tools, err))
        return false;
    means->tools = tools;
    struct ug_device *device = UG_NEW(arena, struct ug_device, 1);
    if (options->device != UG_DEVICE_EMULATED &&
        ug_device_find(arena, &tools, options->gpu_index, device, err))
        means->device = device;
    else if (options->device == UG_DEVICE_GPU)
        return false;
    else if (!subject->lift)
        return ug_fail(err, UG_CAUSE_NO_GPU, (struct ug_place){subject->path},
                       "a case with lift: false cannot be emulated: it needs a GPU");
    return true;
}

struct ug_build ug_build_of(const struct ug_built *built, enum ug_side side)
{
    return (struct ug_build){&built->means.tools, &built->subject->code[side],
                             &built->subject->jobs[side], built->means.deadline};
}
