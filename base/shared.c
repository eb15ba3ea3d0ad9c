#include "base/shared.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

/* The rest of a process's descriptors are left for other uses. */
enum { MOST_BLOCKS = 64 };

struct mapping {
    void *start;
    size_t size;
    const char *path;
};

/* Like malloc's, this is the process's: bytes may be passed on with no word of where they lie. */
static struct mapping blocks[MOST_BLOCKS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void close_file(void *descriptor)
{
    close(*(int *)descriptor);
}

/* Another process may open it only if this one could dump core. */
static const char *open_file(struct ug_arena *arena, int *descriptor)
{
    char self[32] = "";
    struct rlimit most;
    if (prctl(PR_GET_DUMPABLE) != 1 || readlink("/proc/self", self, sizeof self - 1) <= 0 ||
        getrlimit(RLIMIT_FSIZE, &most) != 0 || most.rlim_cur != RLIM_INFINITY ||
        (*descriptor = memfd_create("ulpgate", MFD_CLOEXEC)) < 0)
        return NULL;
    *(int *)ug_alloc_with_end(arena, sizeof *descriptor, close_file) = *descriptor;
    const char *path = ug_format(arena, "/proc/%s/fd/%d", self, *descriptor);
    return access(path, R_OK | W_OK) == 0 ? path : NULL;
}

const char *ug_memory_file(struct ug_arena *arena)
{
    return open_file(arena, &(int){0});
}

static void unmap(void *mapped)
{
    const struct mapping *mapping = mapped;
    pthread_mutex_lock(&lock);
    for (struct mapping *block = blocks; block < blocks + MOST_BLOCKS; block++)
        if (block->start == mapping->start)
            *block = (struct mapping){0};
    pthread_mutex_unlock(&lock);
    munmap(mapping->start, mapping->size + UG_SHARED_MARGIN);
}

static void *map(struct ug_arena *arena, int descriptor, size_t offset, size_t size, int flags)
{
    void *start = mmap(NULL, size + UG_SHARED_MARGIN, PROT_READ | PROT_WRITE, flags, descriptor,
                       (off_t)offset);
    if (start == MAP_FAILED)
        return NULL;
    *(struct mapping *)ug_alloc_with_end(arena, sizeof(struct mapping), unmap) =
        (struct mapping){start, size};
    return start;
}

void *ug_map_copy(struct ug_arena *arena, int descriptor, size_t offset, size_t size)
{
    return map(arena, descriptor, offset, size, MAP_PRIVATE | MAP_NORESERVE);
}

void *ug_alloc_shared(struct ug_arena *arena, size_t size)
{
    if (size < UG_WORTH_SHARING)
        return ug_alloc(arena, size);
    pthread_mutex_lock(&lock);
    struct mapping *block = blocks, made = {.size = size};
    while (block < blocks + MOST_BLOCKS && block->start)
        block++;
    int descriptor;
    if (block < blocks + MOST_BLOCKS && (made.path = open_file(arena, &descriptor)) &&
        ftruncate(descriptor, (off_t)(size + UG_SHARED_MARGIN)) == 0 &&
        (made.start = map(arena, descriptor, 0, size, MAP_SHARED | MAP_POPULATE)))
        *block = made;
    pthread_mutex_unlock(&lock);
    return made.start ? made.start : ug_alloc(arena, size);
}

const char *ug_path_of_shared(const void *bytes, size_t size)
{
    const char *path = NULL;
    pthread_mutex_lock(&lock);
    for (const struct mapping *block = blocks; block < blocks + MOST_BLOCKS; block++)
        path = block->start == bytes && block->size == size ? block->path : path;
    pthread_mutex_unlock(&lock);
    return path;
}
