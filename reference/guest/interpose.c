/* Which threads are inside the surroundings. */
#include "reference/guest/interpose.h"

#include <assert.h>
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <threads.h>

static struct ug_surroundings given = {.pace = 1};
static _Atomic bool is_surrounded;
_Atomic bool ug_threads_are_ours;

static __thread struct {
    int steps_outside;
    uint64_t lineage, children;
} self __attribute__((tls_model("initial-exec")));

void ug_surround(const struct ug_surroundings *surroundings)
{
    static char overlay[PATH_MAX];
    assert(!is_surrounded && surroundings->pace >= 1);
    given = *surroundings;
    /* It has to be spelt as the kernel spells the paths of open files. */
    given.overlay = realpath(surroundings->overlay, overlay);
    if (!given.overlay)
        ug_refuse("has no folder to keep its files in");
    is_surrounded = true;
}

void ug_step_outside(void)
{
    self.steps_outside++;
}

void ug_step_inside(void)
{
    self.steps_outside--;
}

const struct ug_surroundings *ug_surrounded(void)
{
    return is_surrounded && self.steps_outside <= 0 ? &given : NULL;
}

const struct ug_surroundings *ug_surroundings(void)
{
    return &given;
}

void ug_refuse(const char *what)
{
    ug_step_outside();
    given.refuse(what);
    abort();
}

void *ug_next_symbol(void *_Atomic *found, const char *name)
{
    if (!*found) {
        int error = errno;
        *found = dlsym(RTLD_NEXT, name);
        errno = error;
    }
    return *found;
}

/* The mixing is that of SplitMix64 (Steele, Lea and Flood), with Stafford's constants. */
uint64_t ug_scramble(uint64_t key, uint64_t index)
{
    uint64_t bits = key + (index + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

uint64_t ug_thread_lineage(void)
{
    return self.lineage;
}

struct thread_birth {
    void *(*start)(void *);
    void *argument;
    bool is_outside;
    uint64_t lineage;
};

static void *begin_thread(void *allocated)
{
    struct thread_birth birth = *(struct thread_birth *)allocated;
    free(allocated);
    self.steps_outside = birth.is_outside;
    self.lineage = birth.lineage;
    return birth.start(birth.argument);
}

static int create_thread(pthread_t *thread, const pthread_attr_t *attributes,
                         void *(*start)(void *), void *argument)
{
    struct thread_birth *birth = malloc(sizeof *birth);
    if (!birth)
        return EAGAIN;
    bool is_outside = self.steps_outside > 0;
    if (!is_outside)
        ug_threads_are_ours = false;
    /* Our own threads differ from run to run, so they are not counted. */
    uint64_t lineage = is_outside ? 1 : ug_scramble(self.lineage, self.children++) | 1;
    *birth = (struct thread_birth){start, argument, is_outside, lineage};
    int error = UG_LIBC(pthread_create)(thread, attributes, begin_thread, birth);
    if (error)
        free(birth);
    return error;
}
UG_STANDS_FOR(create_thread, pthread_create);

static int create_standard_thread(thrd_t *thread, thrd_start_t start, void *argument)
{
    ug_threads_are_ours = false;
    return UG_LIBC(thrd_create)(thread, start, argument);
}
UG_STANDS_FOR(create_standard_thread, thrd_create);
