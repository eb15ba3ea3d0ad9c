/* libc's ways of opening a file, through the overlay. */
#include <fcntl.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "reference/guest/chance.h"
#include "reference/guest/interpose.h"
#include "reference/guest/overlay.h"

static unsigned intent_of(int flags)
{
    unsigned intent = flags & O_NOFOLLOW ? UG_TO_LOOK : UG_TO_FOLLOW;
    if (flags & O_PATH)
        return intent;
    if (flags & O_CREAT && flags & O_EXCL)
        return UG_TO_MAKE;
    return intent | ((flags & O_ACCMODE) != O_WRONLY ? UG_TO_READ : 0) |
           ((flags & O_ACCMODE) != O_RDONLY ? UG_TO_WRITE : 0) |
           (flags & O_TRUNC ? UG_TO_EMPTY : 0) | (flags & O_CREAT ? UG_TO_CREATE : 0);
}

static int open_with_mode(int at, const char *path, int flags, mode_t mode)
{
    char room[PATH_MAX];
    path = ug_overlay_path(room, at, path, intent_of(flags));
    return path ? ug_seeded_descriptor(UG_LIBC(openat)(at, path, flags, mode)) : -1;
}

static bool takes_mode(int flags)
{
    return flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;
}

static int open_at(int at, const char *path, int flags, ...)
{
    va_list list;
    va_start(list, flags);
    mode_t mode = takes_mode(flags) ? va_arg(list, mode_t) : 0;
    va_end(list);
    return open_with_mode(at, path, flags, mode);
}
UG_STANDS_FOR(open_at, openat);
UG_STANDS_FOR(open_at, openat64);
UG_STANDS_FOR(open_at, __openat_2);
UG_STANDS_FOR(open_at, __openat64_2);

static int open_here(const char *path, int flags, ...)
{
    va_list list;
    va_start(list, flags);
    mode_t mode = takes_mode(flags) ? va_arg(list, mode_t) : 0;
    va_end(list);
    return open_with_mode(AT_FDCWD, path, flags, mode);
}
UG_STANDS_FOR(open_here, open);
UG_STANDS_FOR(open_here, open64);
UG_STANDS_FOR(open_here, __open_2);
UG_STANDS_FOR(open_here, __open64_2);

static int create_file(const char *path, mode_t mode)
{
    return open_with_mode(AT_FDCWD, path, O_WRONLY | O_CREAT | O_TRUNC, mode);
}
UG_STANDS_FOR(create_file, creat);
UG_STANDS_FOR(create_file, creat64);

static unsigned intent_of_stream(const char *mode)
{
    size_t length = strcspn(mode, ",");
    int access = memchr(mode, '+', length) ? O_RDWR : mode[0] == 'r' ? O_RDONLY : O_WRONLY;
    int making = mode[0] == 'w' ? O_CREAT | O_TRUNC : mode[0] == 'a' ? O_CREAT : 0;
    return intent_of(access | making | (memchr(mode, 'x', length) ? O_EXCL : 0));
}

static FILE *open_stream(const char *path, const char *mode)
{
    char room[PATH_MAX];
    path = ug_overlay_path(room, AT_FDCWD, path, intent_of_stream(mode));
    return path ? ug_seeded_stream(UG_LIBC(fopen)(path, mode)) : NULL;
}
UG_STANDS_FOR(open_stream, fopen);
UG_STANDS_FOR(open_stream, fopen64);

static FILE *adopt_descriptor(int descriptor, const char *mode)
{
    return ug_seeded_stream(UG_LIBC(fdopen)(descriptor, mode));
}
UG_STANDS_FOR(adopt_descriptor, fdopen);

static FILE *reopen_stream(const char *path, const char *mode, FILE *stream)
{
    char name[PATH_MAX], room[PATH_MAX];
    /* With no path, a file that was opened to be read may now be written. */
    if (!path && ug_surrounded() && (fcntl(fileno(stream), F_GETFL) & O_ACCMODE) == O_RDONLY &&
        intent_of_stream(mode) & UG_TO_WRITE)
        path = ug_overlay_name(name, fileno(stream));
    if (path && !(path = ug_overlay_path(room, AT_FDCWD, path, intent_of_stream(mode)))) {
        int error = errno;
        stream = UG_LIBC(freopen)("", mode, stream); /* fails too, and so closes it */
        errno = error;
        return stream;
    }
    stream = UG_LIBC(freopen)(path, mode, stream);
    if (stream && ug_surrounded() && ug_is_random_device(fileno(stream)))
        ug_refuse("reopens a stream on a random device");
    return stream;
}
UG_STANDS_FOR(reopen_stream, freopen);
UG_STANDS_FOR(reopen_stream, freopen64);

/* Fills in the XXXXXX before the suffix until `make` finds the name free. The names are the same in
 * every run, and use up none of the program's random numbers. */
static int make_unique(char *pattern, int suffix, int (*make)(const char *path, int flags),
                       int flags)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    static _Atomic uint64_t count;
    enum { BLANKS = 6, LETTERS = sizeof letters - 1 };
    ptrdiff_t start = (ptrdiff_t)strlen(pattern) - suffix - BLANKS;
    if (suffix < 0 || start < 0 || strspn(pattern + start, "X") < BLANKS)
        return ug_fail_with(EINVAL);
    int made;
    do {
        uint64_t bits = ug_scramble(ug_surroundings()->seed, count++);
        for (int k = 0; k < BLANKS; k++, bits /= LETTERS)
            pattern[start + k] = letters[bits % LETTERS];
        made = make(pattern, flags);
    } while (made < 0 && errno == EEXIST);
    return made;
}

static int make_private_file(const char *path, int flags)
{
    return open_with_mode(AT_FDCWD, path, (flags & ~O_ACCMODE) | O_RDWR | O_CREAT | O_EXCL, 0600);
}

static int make_private_folder(const char *path, int flags)
{
    (void)flags;
    return mkdir(path, 0700);
}

static int open_temporary(char *pattern, int suffix, int flags)
{
    return ug_surrounded() ? make_unique(pattern, suffix, make_private_file, flags)
                           : UG_LIBC(mkostemps)(pattern, suffix, flags);
}
UG_STANDS_FOR(open_temporary, mkostemps);
UG_STANDS_FOR(open_temporary, mkostemps64);

static int open_temporary_with_suffix(char *pattern, int suffix)
{
    return open_temporary(pattern, suffix, 0);
}
UG_STANDS_FOR(open_temporary_with_suffix, mkstemps);
UG_STANDS_FOR(open_temporary_with_suffix, mkstemps64);

static int open_temporary_with_flags(char *pattern, int flags)
{
    return open_temporary(pattern, 0, flags);
}
UG_STANDS_FOR(open_temporary_with_flags, mkostemp);
UG_STANDS_FOR(open_temporary_with_flags, mkostemp64);

static int open_plain_temporary(char *pattern)
{
    return open_temporary(pattern, 0, 0);
}
UG_STANDS_FOR(open_plain_temporary, mkstemp);
UG_STANDS_FOR(open_plain_temporary, mkstemp64);

static char *make_temporary_folder(char *pattern)
{
    if (!ug_surrounded())
        return UG_LIBC(mkdtemp)(pattern);
    return make_unique(pattern, 0, make_private_folder, 0) == 0 ? pattern : NULL;
}
UG_STANDS_FOR(make_temporary_folder, mkdtemp);

static const char *shared_memory_path(char room[PATH_MAX], const char *name)
{
    snprintf(room, PATH_MAX, "/dev/shm/%s", name);
    return room;
}

static int open_shared_memory(const char *name, int flags, mode_t mode)
{
    char room[PATH_MAX];
    if (!ug_surrounded())
        return UG_LIBC(shm_open)(name, flags, mode);
    return open_with_mode(AT_FDCWD, shared_memory_path(room, name), flags | O_CLOEXEC, mode);
}
UG_STANDS_FOR(open_shared_memory, shm_open);

static int remove_shared_memory(const char *name)
{
    char room[PATH_MAX];
    return ug_surrounded() ? ug_overlay_remove(AT_FDCWD, shared_memory_path(room, name), 0)
                           : UG_LIBC(shm_unlink)(name);
}
UG_STANDS_FOR(remove_shared_memory, shm_unlink);
