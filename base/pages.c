#include "base/pages.h"

#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/arena.h"

enum { LARGE = 256 << 20, PATTERN_BYTES = 16 << 20 };

static void fill_words(uint32_t *words, size_t bytes, uint32_t fill)
{
    for (size_t k = 0; k < bytes / sizeof *words; k++)
        words[k] = fill;
}

/* One stretch of the pattern is mapped over and over, and copied by the page on a write. */
static bool repeat_pattern(char *pages, size_t bytes, uint32_t fill)
{
    int file = memfd_create("ulpgate", MFD_CLOEXEC);
    if (file < 0)
        return false;
    void *pattern = ftruncate(file, PATTERN_BYTES) == 0
                        ? mmap(NULL, PATTERN_BYTES, PROT_WRITE, MAP_SHARED, file, 0)
                        : MAP_FAILED;
    bool is_mapped = pattern != MAP_FAILED;
    if (is_mapped) {
        fill_words(pattern, PATTERN_BYTES, fill);
        munmap(pattern, PATTERN_BYTES);
    }
    for (size_t at = 0; is_mapped && at < bytes; at += PATTERN_BYTES)
        is_mapped = mmap(pages + at, UG_MIN(bytes - at, PATTERN_BYTES), PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, file, 0) != MAP_FAILED;
    close(file);
    return is_mapped;
}

void *ug_take_pages(size_t bytes, uint32_t fill)
{
    if (bytes < LARGE) {
        void *words = calloc(bytes, 1);
        if (words && fill)
            fill_words(words, bytes, fill);
        return words;
    }
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    if (!fill || repeat_pattern(pages, bytes, fill))
        return pages;
    munmap(pages, bytes);
    return NULL;
}

void ug_return_pages(void *pages, size_t bytes)
{
    if (bytes < LARGE)
        free(pages);
    else if (pages)
        munmap(pages, bytes);
}
