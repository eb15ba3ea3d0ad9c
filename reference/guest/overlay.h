/* reference/guest/overlay.h: the files as the program sees them: those of the overlay, and under
 * them the user's own, less what the program has removed. The user's are never changed.
 *
 * A program's path counts from the folder `at`, as in openat. Failures set errno as the kernel
 * would. Outside the surroundings, the first two hand back the path that they were given. */
#pragma once
#include <limits.h>
#include <stdbool.h>

enum ug_intent {
    UG_TO_LOOK = 0,
    UG_TO_FOLLOW = 1 << 0, /* a link at the end of the path */
    UG_TO_MARK = 1 << 1,   /* change its mode, owner or times, or link to it */
    UG_TO_READ = 1 << 2,
    UG_TO_WRITE = 1 << 3,
    UG_TO_EMPTY = 1 << 4,
    UG_TO_CREATE = 1 << 5, /* if it is not there */
    UG_TO_BE_FIRST = 1 << 6,
    UG_TO_MAKE = UG_TO_CREATE | UG_TO_BE_FIRST,
    UG_TO_ENTER = 1 << 7, /* the user's own folder will do, if it is still there */
};

/* The path on which libc is to do what the program intends, or NULL. */
const char *ug_overlay_path(char room[PATH_MAX], int at, const char *path, unsigned intent);
/* A folder whose entries have the names and kinds that the program should find, or NULL. */
const char *ug_overlay_listing(char room[PATH_MAX], int at, const char *path);

/* The rest is for a thread that is inside. */

/* The program's path of an open file, or of AT_FDCWD; NULL if it has none. */
const char *ug_overlay_name(char room[PATH_MAX], int descriptor);
/* As realpath. */
bool ug_overlay_resolve(char resolved[PATH_MAX], const char *path);
/* As unlinkat and renameat2. */
int ug_overlay_remove(int at, const char *path, int flags);
int ug_overlay_rename(int from_at, const char *from, int to_at, const char *to, unsigned flags);
