/* harness/base/result.h: everything that a check found out about one case. Reports read only this.
 */
#pragma once
#include "harness/base/finding.h"
#include "harness/base/type.h"

/* NAN where not given. An element passes within any one of ulp, rel, abs and norm. */
struct ug_budget {
    double ulp, rel, abs, norm;
    double method;   /* gap allowed between the algorithms, relative to the largest magnitude */
    double outliers; /* share of elements that may be over budget */
};

/* How far one path's values lie from the reference. */
struct ug_errors {
    bool present;
    enum ug_type type; /* whose ULPs these are */
    double max_ulp, mean_ulp, max_rel, max_abs;
    size_t over_budget;
    size_t worst_index;
};

enum ug_path { UG_PATH_GPU, UG_PATH_CPU, UG_PATH_DOUBLE, UG_PATH_COUNT };

/* One point of the picture of error against precision: the port run with `bits` of significand. */
struct ug_rung {
    int bits;
    double error; /* the largest, relative to the largest reference magnitude */
};

struct ug_output {
    const char *name;
    size_t count;
    UG_LIST(size_t) shape;
    struct ug_budget budget;
    struct ug_errors paths[UG_PATH_COUNT];
    UG_LIST(struct ug_rung) ladder;
    /* The worst over the runs of the rounding envelope, where they were made. */
    struct ug_errors envelope;
    /* Largest over smallest max_ulp among repeats or orders of atomics; 1 if they agree. */
    double spread;
};

struct ug_result {
    struct ug_arena arena; /* owns everything below */
    const char *name;
    const char *root; /* the folder that the files of findings are relative to */
    enum ug_verdict verdict;
    const char *reason;      /* the verdict in one sentence */
    const char *device;      /* "emulated", or "gpu" */
    const char *device_name; /* a real GPU's model, or NULL */
    const char *driver, *toolkit;
    int precision;               /* bits of the reference; 0 if none was computed */
    struct ug_findings findings; /* the most likely root cause first; allowed ones last */
    struct ug_findings warnings;
    UG_LIST(struct ug_output) outputs;
    UG_LIST(const char *) remarks; /* what was and was not examined; who is closer to the truth */
    bool logic_compared;
    double seconds;
};
