/* harness/check/check.h: checks one case, from its file to its verdict. */
#pragma once
#include "base/result.h"
#include "gpu/gpu.h"
#include "harness/case/case.h"

enum ug_device_choice { UG_DEVICE_AUTO, UG_DEVICE_GPU, UG_DEVICE_EMULATED };

struct ug_check_options {
    enum ug_device_choice device;
    int gpu_index;
    int repeat; /* runs on the device; 0 means one, and more only where the verdict needs them */
    bool load;  /* competing work on the GPU */
    int jobs;   /* threads for this case; 0 means one a core */
    const char *dump_folder;
    bool full_envelope; /* fill ug_output.envelope even where the verdict does not need it */
    bool verdict_only;  /* skip the runs that only explain drift or locate a logic bug */
    bool launches_only; /* run the port's host code but no kernel, and judge only its launches */
    const atomic_bool *cancel; /* may be NULL */
    /* May be NULL, and may be called from any thread. */
    void (*progress)(void *context, const char *activity);
    /* May be NULL. Sees, and may change, the outputs of each run on the device before they are
     * compared: the seam where tests inject transient faults. */
    void (*intercept)(void *context, int run, struct ug_array *outputs, size_t count);
    void *context;
};

/* Always gives a result: a case that cannot be run has the verdict UG_ERROR. Free it with
 * ug_arena_free(&result->arena). Safe to call from several threads at once. */
void ug_check(const struct ug_case_file *file, const struct ug_case_choice *choice,
              const struct ug_check_options *options, struct ug_result *result);
