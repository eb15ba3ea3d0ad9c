/* reference/number/lanes.h: registers, as the number systems and the executor both see them. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { UG_LANES = 32 };

#define UG_EACH_LANE(lane, mask)                                                                   \
    for (uint32_t lanes_left = (mask), (lane);                                                     \
         lanes_left && ((lane) = __builtin_ctz(lanes_left), true); lanes_left &= lanes_left - 1)

/* Code that loops over a whole warp is compiled once for each generation of vector unit. */
#if defined(__x86_64__) && !defined(__clang__) && __GNUC__ >= 12 && !defined(__SANITIZE_ADDRESS__)
#define UG_HAS_WIDTHS 1
#define UG_VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
/* For code that gains only from the newer shifts and products. */
#define UG_SCALAR_CLONES __attribute__((target_clones("arch=x86-64-v3", "default")))
#define UG_INLINE static inline __attribute__((always_inline))
#else
#define UG_VECTORISED
#define UG_SCALAR_CLONES
#define UG_INLINE static inline
#endif

#define UG_UNUSED __attribute__((unused))

typedef uint32_t ug_tag;

struct ug_cell {
    uint64_t bits;
    ug_tag tag;
};

/* Both arrays are [register][lane]. A lane's tag counts only while its bit in `tagged` is set. */
struct ug_registers {
    uint64_t *bits;
    ug_tag *tags;
    uint32_t *tagged;
    uint32_t width;
};

static inline struct ug_cell ug_cell_at(const struct ug_registers *file, uint32_t reg,
                                        uint32_t lane)
{
    size_t at = (size_t)reg * file->width + lane;
    return (struct ug_cell){file->bits[at], file->tagged[reg] >> lane & 1 ? file->tags[at] : 0};
}

static inline void ug_set_cell(const struct ug_registers *file, uint32_t reg, uint32_t lane,
                               struct ug_cell cell)
{
    size_t at = (size_t)reg * file->width + lane;
    file->bits[at] = cell.bits;
    file->tags[at] = cell.tag;
    file->tagged[reg] = (file->tagged[reg] & ~(1U << lane)) | (uint32_t)(cell.tag != 0) << lane;
}
