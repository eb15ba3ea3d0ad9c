/* reference/cudart/calls/properties.c: what the device says of itself. Attributes are numbered as
 * cudaDeviceAttr is in the toolkit's driver_types.h. */
#include <stdio.h>

#include "reference/cudart/failures.h"
#include "reference/cudart/memory.h"
#include "reference/cudart/seam.h"

enum { ATTRIBUTES = 148 };

/* Those that do not depend on the model, as an H200 gives them. What the stand-in lacks, such as
 * memory that is shared between processes, is 0. */
static const int fixed[ATTRIBUTES] = {
    [2] = 1024,        [3] = 1024,       [4] = 64,       [8] = 49152,  [9] = 65536,    [10] = 32,
    [11] = 2147483647, [12] = 65536,     [13] = 1980000, [14] = 512,   [15] = 1,       [19] = 1,
    [21] = 131072,     [22] = 131072,    [23] = 65536,   [24] = 16384, [25] = 16384,   [26] = 16384,
    [27] = 32768,      [28] = 32768,     [29] = 2048,    [30] = 512,   [31] = 1,       [32] = 1,
    [33] = 1,          [36] = 2619000,   [37] = 5120,    [40] = 3,     [41] = 1,       [42] = 32768,
    [43] = 2048,       [44] = 1,         [45] = 32768,   [46] = 32768, [47] = 8192,    [48] = 8192,
    [49] = 32768,      [51] = 32,        [52] = 32768,   [53] = 32768, [54] = 2046,    [55] = 32768,
    [56] = 131072,     [57] = 65536,     [58] = 16384,   [59] = 16384, [60] = 16384,   [61] = 32768,
    [62] = 2048,       [63] = 32768,     [64] = 32768,   [65] = 2048,  [66] = 32768,   [67] = 32768,
    [68] = 2046,       [69] = 268435456, [70] = 131072,  [71] = 65000, [72] = 2097120, [73] = 32768,
    [74] = 32768,      [77] = 32768,     [78] = 1,       [79] = 1,     [80] = 1,       [82] = 65536,
    [83] = 1,          [89] = 1,         [90] = 1,       [91] = 1,     [95] = 1,       [96] = 1,
    [99] = 1,          [113] = 1,        [115] = 1,      [131] = -1};

static int attribute_of(int number)
{
    const struct ug_model *model = &ug_rt.device->model;
    const struct ug_limits *limits = &ug_rt.m->options->limits;
    bool keeps_in_l2 = model->capability >= 80, has_clusters = model->capability >= 90;
    const uint32_t own[ATTRIBUTES] = {
        [1] = limits->block,
        [5] = limits->grid[0],
        [6] = limits->grid[1],
        [7] = limits->grid[2],
        [16] = model->multiprocessors,
        [38] = model->cache_mebibytes << 20,
        [39] = model->resident_threads,
        [75] = model->capability / 10,
        [76] = model->capability % 10,
        [81] = model->shared_bytes,
        [87] = model->double_slowdown,
        [97] = ug_opted_shared(model),
        [106] = model->resident_blocks,
        [108] = keeps_in_l2 ? (model->cache_mebibytes << 20) / 8 * 5 : 0,
        [109] = keeps_in_l2 ? 128 << 20 : 0,
        [111] = model->reserved_bytes,
        [120] = has_clusters,
        [126] = has_clusters ? 4 : 1,
    };
    return own[number] ? (int)own[number] : fixed[number];
}

UG_CALL(cudaDeviceGetAttribute, (int *value, int number, int device), (value, number, device))
{
    if (!value)
        return ug_no_result();
    if (device)
        return ug_check_device(device);
    if (number <= 0 || number >= ATTRIBUTES)
        return ug_invalid("%d is no attribute", number);
    *value = attribute_of(number);
    return UG_CUDA_SUCCESS;
}

/* The fields of cudaDeviceProp after totalGlobalMem, in order, each as its attribute's number. */
enum { NUMBER = 0xff, WIDE = 1 << 8, ONLY_12 = 1 << 9, ONLY_13 = 1 << 10 };
static const uint16_t fields[] = {
    // clang-format off
    8 | WIDE, 12, 10, 11 | WIDE, 1, 2, 3, 4, 5, 6, 7, 13 | ONLY_12, 9 | WIDE, 75, 76,
    14 | WIDE, 51 | WIDE, 15 | ONLY_12, 16, 17 | ONLY_12, 18, 19, 20 | ONLY_12,
    /* textures */
    21, 77, 69 | ONLY_12, 22, 23, 73, 74, 70, 71, 72, 45, 46, 24, 25, 26, 47, 48, 49, 52, 42, 43,
    27, 28, 29, 53, 54,
    /* surfaces */
    55, 56, 57, 58, 59, 60, 61, 62, 63, 64, 65, 66, 67, 68, 30 | WIDE,
    /* from concurrentKernels */
    31, 32, 33, 34, 50, 35, 40, 41, 36 | ONLY_12, 37, 38, 108, 39, 78, 79, 80, 81 | WIDE, 82, 83,
    84, 85, 86, 87 | ONLY_12, 88, 89, 90, 91, 95, 96 | ONLY_12, 97 | WIDE, 100, 101, 106, 109,
    111 | WIDE, 99, 112, 113, 114, 115, 116, 117, 118, 119, 121, 125, 120, 129,
    130 | ONLY_13, 131 | ONLY_13, 133 | ONLY_13, 134 | ONLY_13, 139 | ONLY_13, 140 | ONLY_13,
    143 | ONLY_13,
    // clang-format on
};

struct properties_start {
    char name[256], uuid[16], luid[8];
    unsigned luid_mask;
    size_t memory;
};

/* `size` is that of the toolkit's struct, which lacks the fields that are `absent`. */
static enum ug_cuda_code describe(void *properties, int device, size_t size, int absent)
{
    if (!properties)
        return ug_no_result();
    if (device)
        return ug_check_device(device);
    struct properties_start start = {.uuid = "ulpgate", .memory = ug_device_bytes()};
    snprintf(start.name, sizeof start.name, "Emulated %s", ug_rt.device->model.name);
    ug_guest_move(properties, NULL, size);
    memset(properties, 0, size);
    memcpy(properties, &start, sizeof start);
    size_t at = sizeof start;
    for (size_t k = 0; k < UG_COUNT(fields); k++) {
        if (fields[k] & absent)
            continue;
        int64_t value = attribute_of(fields[k] & NUMBER);
        uint32_t width = fields[k] & WIDE ? sizeof(size_t) : sizeof(int);
        at = ug_aligned(at, width);
        memcpy((char *)properties + at, &value, width);
        at += width;
    }
    return UG_CUDA_SUCCESS;
}

/* CUDA 12's headers call the second, and CUDA 13's the first. */
UG_CALL(cudaGetDeviceProperties, (void *properties, int device), (properties, device))
{
    return describe(properties, device, 1008, ONLY_12);
}

UG_CALL(cudaGetDeviceProperties_v2, (void *properties, int device), (properties, device))
{
    return describe(properties, device, 1032, ONLY_13);
}
