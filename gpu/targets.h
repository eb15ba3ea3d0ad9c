/* gpu/targets.h: the device code that nvcc would put in a program, and which of it a GPU runs. */
#pragma once
#include "gpu/steps.h"

/* Architectures are spelt without a prefix: "80", "90a". */
struct ug_image {
    const char *source;  /* what the source was compiled for, and so __CUDA_ARCH__ */
    const char *machine; /* NULL for PTX, which the driver compiles */
};

struct ug_images {
    struct ug_image *items;
    size_t count, capacity;
};

struct ug_images ug_read_images(struct ug_arena *arena, struct ug_commands commands);

/* The code that the driver would load on `device`, as machine code. If none runs there, the
 * device's own. */
struct ug_image ug_image_on_gpu(struct ug_images images, const char *device);
/* The same for an emulated device, which runs anything: failing that code, the newest that is older
 * than the device, or else the oldest. There is at least one image. */
struct ug_image ug_image_to_emulate(struct ug_images images, const char *device);
