/* base/pages.h: arrays of which a large one costs memory only where it is written. */
#pragma once
#include <stddef.h>
#include <stdint.h>

/* Every word starts as `fill`. NULL if there is no memory. */
void *ug_take_pages(size_t bytes, uint32_t fill);
/* With the size that it was taken with. */
void ug_return_pages(void *pages, size_t bytes);
