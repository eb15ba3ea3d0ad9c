/* reference/guest/interpose.h: what the files behind surroundings.h share. */
#pragma once
#include <errno.h>

#include "reference/guest/surroundings.h"

/* Exports a static function as libc's `symbol`. Under a name of its own it is clear of what libc's
 * headers do to that one: inline wrappers, renaming to a 64-bit form, and `nonnull`. */
#define UG_STANDS_FOR(function, symbol)                                                            \
    extern __typeof__(function) ug_as_##symbol __asm__(#symbol)                                    \
        __attribute__((alias(#function), visibility("default")))

/* The function that the program would have called, with the type of `like`. */
#define UG_NEXT(like, symbol)                                                                      \
    ({                                                                                             \
        static void *_Atomic known;                                                                \
        (__typeof__(&(like)))ug_next_symbol(&known, #symbol);                                      \
    })
#define UG_LIBC(symbol) UG_NEXT(symbol, symbol)

void *ug_next_symbol(void *_Atomic *found, const char *name);

/* NULL where a call is to be libc's own. */
const struct ug_surroundings *ug_surrounded(void);
/* The same for a thread that is outside. Before ug_surround, the pace is 1 and the rest is 0. */
const struct ug_surroundings *ug_surroundings(void);
_Noreturn void ug_refuse(const char *what);

/* 0 in the first thread. In another it tells which thread started it, and as its how-manieth, so
 * it is the same in every run. */
uint64_t ug_thread_lineage(void);
/* Number `index` of the sequence that `key` names. */
uint64_t ug_scramble(uint64_t key, uint64_t index);

static inline int ug_fail_with(int error)
{
    errno = error;
    return -1;
}
