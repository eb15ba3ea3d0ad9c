#include "harness/verdict/translate.h"

#include "harness/verdict/findings.h"

/* Values of cudaError_t. */
enum {
    ILLEGAL_ADDRESS = 700,
    ASSERT_FAILED = 710,
    STACK_ERROR = 714,
    MISALIGNED = 716,
    BAD_SPACE = 717
};

struct gpu_fault {
    enum ug_cause cause;
    const char *meaning, *hint;
};

static struct gpu_fault read_device_fault(const struct ug_conclusions *known, int code)
{
    bool bad_address = code == ILLEGAL_ADDRESS || code == MISALIGNED || code == BAD_SPACE;
    bool examined = known->emulated != NULL;
    if (code == STACK_ERROR ||
        (bad_address && examined && known->checked[UG_PORT]->run.facts.recursion))
        return (struct gpu_fault){UG_CAUSE_STACK,
                                  "the port's recursion overflowed its stack on the GPU",
                                  "raise the limit with cudaDeviceSetLimit, or turn the recursion "
                                  "into a loop"};
    if (bad_address && !examined)
        return (struct gpu_fault){UG_CAUSE_OUT_OF_BOUNDS, "the port made a bad access on the GPU",
                                  "look for an index past its buffer or one that overflows an int; "
                                  "a stack overflow gives the same error"};
    if (code == ASSERT_FAILED)
        return (struct gpu_fault){UG_CAUSE_LOGIC, "an assertion of the port failed on the GPU"};
    return (struct gpu_fault){UG_CAUSE_DEVICE, "the port faulted on the GPU",
                              "compute-sanitizer may say where"};
}

static struct gpu_fault read_fault(const struct ug_conclusions *known,
                                   const struct ug_native_run *run, int good_runs)
{
    if (good_runs)
        return (struct gpu_fault){
            UG_CAUSE_TRANSIENT,
            "the port failed on the GPU after it had run to its end on the same "
            "input",
            "try another GPU, and look at this one's ECC counts"};
    if (run->end == UG_NATIVE_LAUNCH_FAILED)
        return (struct gpu_fault){UG_CAUSE_LAUNCH, "the GPU refused a launch",
                                  "check the grid, the block, and the registers and shared memory "
                                  "that a block needs"};
    if (run->end == UG_NATIVE_DEVICE_FAULT)
        return read_device_fault(known, run->code);
    if (run->end == UG_NATIVE_TIMED_OUT)
        return (struct gpu_fault){UG_CAUSE_HANG,
                                  "the port did not end on the GPU, though it does when emulated",
                                  "look for a block that waits for another, which may not be "
                                  "resident, or a loop that only one rounding ends"};
    return (struct gpu_fault){
        UG_CAUSE_DEVICE, "the port's host code crashed beside the GPU",
        "look for host code that reads device memory, or that exits on an error"};
}

void ug_translate_fault(const struct ug_grounds *given, struct ug_ruling *ruling,
                        const struct ug_native_run *run, int good_runs)
{
    if (ug_first_with(&given->findings, UG_CAUSE_STACK)) {
        ruling->annotated = UG_CAUSE_STACK;
        ruling->note =
            (struct ug_note){"on the GPU", UG_TEXT(ruling, "this shows only as: %s", run->message)};
        return;
    }
    struct gpu_fault fault = read_fault(&given->known, run, good_runs);
    UG_FIND(ruling, fault.cause, run->place.file ? run->place : ug_launch_place(given), "%s: %s",
            fault.meaning, run->message)
        ->hint = fault.hint;
}
