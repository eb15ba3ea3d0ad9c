/* libc's ways of asking about a file and of changing its mode, owner, times or size, through the
 * overlay. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include "reference/guest/interpose.h"
#include "reference/guest/overlay.h"

/* Defines a function that is libc's but for its `path`. `from` is where that counts from. */
#define REDIRECTED(symbol, from, intent, parameters, ...)                                          \
    static int on_##symbol parameters                                                              \
    {                                                                                              \
        char room[PATH_MAX];                                                                       \
        path = ug_overlay_path(room, from, path, intent);                                          \
        return path ? UG_NEXT(on_##symbol, symbol)(__VA_ARGS__) : -1;                              \
    }                                                                                              \
    UG_STANDS_FOR(on_##symbol, symbol)

/* And one that changes an open file: `by_name` does so to its copy, if it is the user's. */
#define BY_DESCRIPTOR(symbol, by_name, parameters, ...)                                            \
    static int on_##symbol parameters                                                              \
    {                                                                                              \
        char path[PATH_MAX];                                                                       \
        return may_be_users(path, at) ? (by_name) : UG_NEXT(on_##symbol, symbol)(__VA_ARGS__);     \
    }                                                                                              \
    UG_STANDS_FOR(on_##symbol, symbol)

enum { HERE = AT_FDCWD, MARK = UG_TO_MARK | UG_TO_FOLLOW };

static unsigned following(int flags)
{
    return flags & AT_SYMLINK_NOFOLLOW ? UG_TO_LOOK : UG_TO_FOLLOW;
}

/* What is open for writing has been copied already. */
static bool may_be_users(char name[PATH_MAX], int descriptor)
{
    return ug_surrounded() && (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY &&
           ug_overlay_name(name, descriptor);
}

// clang-format off
REDIRECTED(stat, HERE, UG_TO_FOLLOW, (const char *path, void *info), path, info);
REDIRECTED(lstat, HERE, UG_TO_LOOK, (const char *path, void *info), path, info);
REDIRECTED(fstatat, at, following(flags), (int at, const char *path, void *info, int flags),
           at, path, info, flags);
REDIRECTED(statx, at, following(flags), (int at, const char *path, int flags, int mask, void *info),
           at, path, flags, mask, info);
REDIRECTED(statfs, HERE, UG_TO_FOLLOW | UG_TO_ENTER, (const char *path, void *info), path, info);
REDIRECTED(statvfs, HERE, UG_TO_FOLLOW | UG_TO_ENTER, (const char *path, void *info), path, info);
REDIRECTED(access, HERE, UG_TO_FOLLOW | UG_TO_ENTER, (const char *path, int what), path, what);
REDIRECTED(eaccess, HERE, UG_TO_FOLLOW | UG_TO_ENTER, (const char *path, int what), path, what);
REDIRECTED(faccessat, at, following(flags) | UG_TO_ENTER,
           (int at, const char *path, int what, int flags), at, path, what, flags);
REDIRECTED(chdir, HERE, UG_TO_FOLLOW | UG_TO_ENTER, (const char *path), path);

REDIRECTED(truncate, HERE, UG_TO_FOLLOW | UG_TO_WRITE, (const char *path, off_t size), path, size);
REDIRECTED(chmod, HERE, MARK, (const char *path, mode_t mode), path, mode);
REDIRECTED(lchmod, HERE, UG_TO_MARK, (const char *path, mode_t mode), path, mode);
REDIRECTED(fchmodat, at, UG_TO_MARK | following(flags),
           (int at, const char *path, mode_t mode, int flags), at, path, mode, flags);
REDIRECTED(chown, HERE, MARK, (const char *path, uid_t user, gid_t group), path, user, group);
REDIRECTED(lchown, HERE, UG_TO_MARK, (const char *path, uid_t user, gid_t group),
           path, user, group);
REDIRECTED(fchownat, at, UG_TO_MARK | following(flags),
           (int at, const char *path, uid_t user, gid_t group, int flags),
           at, path, user, group, flags);
REDIRECTED(utime, HERE, MARK, (const char *path, const void *times), path, times);
REDIRECTED(utimes, HERE, MARK, (const char *path, const void *times), path, times);
REDIRECTED(lutimes, HERE, UG_TO_MARK, (const char *path, const void *times), path, times);
REDIRECTED(utimensat, at, UG_TO_MARK | following(flags),
           (int at, const char *path, const void *times, int flags), at, path, times, flags);
REDIRECTED(setxattr, HERE, MARK,
           (const char *path, const char *name, const void *value, size_t size, int flags),
           path, name, value, size, flags);
REDIRECTED(removexattr, HERE, MARK, (const char *path, const char *name), path, name);

BY_DESCRIPTOR(fchmod, on_chmod(path, mode), (int at, mode_t mode), at, mode);
BY_DESCRIPTOR(fchown, on_chown(path, user, group), (int at, uid_t user, gid_t group),
              at, user, group);
BY_DESCRIPTOR(futimes, on_utimes(path, times), (int at, const void *times), at, times);
BY_DESCRIPTOR(futimens, on_utimensat(HERE, path, times, 0), (int at, const void *times), at, times);

REDIRECTED(mkdir, HERE, UG_TO_MAKE, (const char *path, mode_t mode), path, mode);
REDIRECTED(mkdirat, at, UG_TO_MAKE, (int at, const char *path, mode_t mode), at, path, mode);
REDIRECTED(mkfifo, HERE, UG_TO_MAKE, (const char *path, mode_t mode), path, mode);
REDIRECTED(mkfifoat, at, UG_TO_MAKE, (int at, const char *path, mode_t mode), at, path, mode);
REDIRECTED(mknod, HERE, UG_TO_MAKE, (const char *path, mode_t mode, dev_t kind), path, mode, kind);
REDIRECTED(mknodat, at, UG_TO_MAKE, (int at, const char *path, mode_t mode, dev_t kind),
           at, path, mode, kind);
REDIRECTED(symlink, HERE, UG_TO_MAKE, (const char *target, const char *path), target, path);
REDIRECTED(symlinkat, at, UG_TO_MAKE, (const char *target, int at, const char *path),
           target, at, path);
// clang-format on

UG_STANDS_FOR(on_stat, stat64);
UG_STANDS_FOR(on_lstat, lstat64);
UG_STANDS_FOR(on_fstatat, fstatat64);
UG_STANDS_FOR(on_statfs, statfs64);
UG_STANDS_FOR(on_statvfs, statvfs64);
UG_STANDS_FOR(on_eaccess, euidaccess);
UG_STANDS_FOR(on_truncate, truncate64);

static ssize_t read_link_at(int at, const char *path, char *target, size_t size)
{
    char room[PATH_MAX];
    path = ug_overlay_path(room, at, path, UG_TO_LOOK);
    return path ? UG_NEXT(read_link_at, readlinkat)(at, path, target, size) : -1;
}
UG_STANDS_FOR(read_link_at, readlinkat);
UG_STANDS_FOR(read_link_at, __readlinkat_chk);

static ssize_t read_link(const char *path, char *target, size_t size)
{
    return read_link_at(AT_FDCWD, path, target, size);
}
UG_STANDS_FOR(read_link, readlink);
UG_STANDS_FOR(read_link, __readlink_chk);

/* Into `to`, or a new block if that is NULL. A size of 0 sets no bound on a new block. */
static char *hand_over(char *to, size_t size, const char *text)
{
    size_t needed = strlen(text) + 1;
    if ((to || size) && size < needed) {
        errno = size ? ERANGE : EINVAL;
        return NULL;
    }
    to = to ? to : malloc(size ? size : needed);
    return to ? memcpy(to, text, needed) : NULL;
}

static char *resolve_path(const char *path, char *resolved)
{
    char room[PATH_MAX];
    if (!ug_surrounded())
        return UG_NEXT(resolve_path, realpath)(path, resolved);
    return ug_overlay_resolve(room, path) ? hand_over(resolved, resolved ? PATH_MAX : 0, room)
                                          : NULL;
}
UG_STANDS_FOR(resolve_path, realpath);
UG_STANDS_FOR(resolve_path, __realpath_chk);

static char *resolve_to_new_block(const char *path)
{
    return resolve_path(path, NULL);
}
UG_STANDS_FOR(resolve_to_new_block, canonicalize_file_name);

static char *get_folder(char *name, size_t size)
{
    char room[PATH_MAX];
    if (!ug_surrounded())
        return UG_NEXT(get_folder, getcwd)(name, size);
    return ug_overlay_name(room, AT_FDCWD) ? hand_over(name, size, room) : NULL;
}
UG_STANDS_FOR(get_folder, getcwd);
UG_STANDS_FOR(get_folder, __getcwd_chk);

static char *get_folder_in_new_block(void)
{
    return ug_surrounded() ? get_folder(NULL, 0) : UG_LIBC(get_current_dir_name)();
}
UG_STANDS_FOR(get_folder_in_new_block, get_current_dir_name);
