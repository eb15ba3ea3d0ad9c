/* base/native.h: what became of code that was compiled and run, on a GPU or on the host. */
#pragma once
#include "base/array.h"
#include "base/finding.h"

/* How the user's code ended. A failure of theirs is data, not an error of ours. */
enum ug_native_end {
    UG_NATIVE_FINISHED,
    UG_NATIVE_LAUNCH_FAILED, /* a launch was refused */
    UG_NATIVE_DEVICE_FAULT,  /* a sticky CUDA error */
    UG_NATIVE_CRASHED,       /* a signal, or exit() */
    UG_NATIVE_TIMED_OUT,
};

struct ug_native_run {
    enum ug_native_end end;
    int code;                 /* the CUDA error, signal or exit status */
    const char *message;      /* NULL if it finished */
    struct ug_place place;    /* of the launch that failed, where known */
    int finished;             /* runs that finished */
    struct ug_array *outputs; /* [run * job->outputs.count + k] */
};
