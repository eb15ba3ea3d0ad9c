/* Limits are those of the CUDA C++ Programming Guide, "Compute Capabilities", and of the toolkit's
 * cuda_occupancy.h. Counts and sizes are those of NVIDIA's product that the row names. */
#include "reference/device/models.h"

#include <stdlib.h>
#include <string.h>

#include "base/arena.h"

static const struct ug_model models[] = {
    // clang-format off
    {70,  "V100",     80,  32,  6,   2048, 32, 96 << 10,  0,    256, 2},
    {75,  "T4",       40,  16,  4,   1024, 16, 64 << 10,  0,    256, 32},
    {80,  "A100",     108, 80,  40,  2048, 32, 164 << 10, 1024, 128, 2},
    {86,  "A40",      84,  48,  6,   1536, 16, 100 << 10, 1024, 128, 64},
    {87,  "Orin",     16,  64,  4,   1536, 16, 164 << 10, 1024, 128, 64},
    {88,  "A40",      84,  48,  6,   1536, 16, 100 << 10, 1024, 128, 64},
    {89,  "L40",      142, 48,  96,  1536, 24, 100 << 10, 1024, 128, 64},
    {90,  "H100",     132, 80,  50,  2048, 32, 228 << 10, 1024, 128, 2},
    {100, "B200",     148, 180, 126, 2048, 32, 228 << 10, 1024, 128, 2},
    {110, "Thor",     20,  128, 32,  1536, 24, 228 << 10, 1024, 128, 64},
    {120, "RTX 5090", 170, 32,  96,  1536, 24, 100 << 10, 1024, 128, 64},
    // clang-format on
};

struct ug_model ug_model_of(const char *arch)
{
    uint32_t capability = (uint32_t)strtoul(arch + strcspn(arch, "0123456789"), NULL, 10);
    size_t row = 0;
    while (row + 1 < UG_COUNT(models) && models[row + 1].capability <= capability)
        row++;
    struct ug_model model = models[row];
    model.capability = capability;
    return model;
}
