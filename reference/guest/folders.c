/* libc's ways of listing a folder, and of linking, moving and removing its entries, through the
 * overlay. */
#include <dirent.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "reference/guest/interpose.h"
#include "reference/guest/overlay.h"

static DIR *open_folder(const char *path)
{
    char room[PATH_MAX];
    path = ug_overlay_listing(room, AT_FDCWD, path);
    return path ? UG_LIBC(opendir)(path) : NULL;
}
UG_STANDS_FOR(open_folder, opendir);

static DIR *adopt_folder(int descriptor)
{
    char room[PATH_MAX];
    if (ug_surrounded() && ug_overlay_listing(room, descriptor, ".")) {
        int listing = UG_LIBC(open)(room, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (listing < 0)
            return NULL;
        dup3(listing, descriptor, O_CLOEXEC);
        close(listing);
    }
    return UG_LIBC(fdopendir)(descriptor);
}
UG_STANDS_FOR(adopt_folder, fdopendir);

static int scan_folder_at(int at, const char *path, void *entries, void *filter, void *order)
{
    char room[PATH_MAX];
    path = ug_overlay_listing(room, at, path);
    return path ? UG_NEXT(scan_folder_at, scandirat)(at, path, entries, filter, order) : -1;
}
UG_STANDS_FOR(scan_folder_at, scandirat);
UG_STANDS_FOR(scan_folder_at, scandirat64);

static int scan_folder(const char *path, void *entries, void *filter, void *order)
{
    return scan_folder_at(AT_FDCWD, path, entries, filter, order);
}
UG_STANDS_FOR(scan_folder, scandir);
UG_STANDS_FOR(scan_folder, scandir64);

static void *open_for_glob(const char *path)
{
    return open_folder(path);
}

static struct dirent *read_for_glob(void *folder)
{
    return readdir(folder);
}

static void close_for_glob(void *folder)
{
    closedir(folder);
}

static int match_paths(const char *pattern, int flags, void *on_error, glob_t *found)
{
    if (ug_surrounded() && !(flags & GLOB_ALTDIRFUNC)) {
        flags |= GLOB_ALTDIRFUNC;
        found->gl_opendir = open_for_glob;
        found->gl_readdir = read_for_glob;
        found->gl_closedir = close_for_glob;
        found->gl_stat = stat;
        found->gl_lstat = lstat;
    }
    return UG_NEXT(match_paths, glob)(pattern, flags, on_error, found);
}
UG_STANDS_FOR(match_paths, glob);
UG_STANDS_FOR(match_paths, glob64);

static int link_at(int from_at, const char *from, int to_at, const char *to, int flags)
{
    char from_room[PATH_MAX], to_room[PATH_MAX];
    unsigned intent = flags & AT_SYMLINK_FOLLOW ? UG_TO_MARK | UG_TO_FOLLOW : UG_TO_MARK;
    from = ug_overlay_path(from_room, from_at, from, intent);
    to = from ? ug_overlay_path(to_room, to_at, to, UG_TO_MAKE) : NULL;
    return to ? UG_LIBC(linkat)(from_at, from, to_at, to, flags) : -1;
}
UG_STANDS_FOR(link_at, linkat);

static int link_here(const char *from, const char *to)
{
    return link_at(AT_FDCWD, from, AT_FDCWD, to, 0);
}
UG_STANDS_FOR(link_here, link);

static int rename_with_flags(int from_at, const char *from, int to_at, const char *to,
                             unsigned flags)
{
    return (ug_surrounded() ? ug_overlay_rename : UG_LIBC(renameat2))(from_at, from, to_at, to,
                                                                      flags);
}
UG_STANDS_FOR(rename_with_flags, renameat2);

static int rename_at(int from_at, const char *from, int to_at, const char *to)
{
    return rename_with_flags(from_at, from, to_at, to, 0);
}
UG_STANDS_FOR(rename_at, renameat);

static int rename_here(const char *from, const char *to)
{
    return rename_at(AT_FDCWD, from, AT_FDCWD, to);
}
UG_STANDS_FOR(rename_here, rename);

static int remove_at(int at, const char *path, int flags)
{
    return (ug_surrounded() ? ug_overlay_remove : UG_LIBC(unlinkat))(at, path, flags);
}
UG_STANDS_FOR(remove_at, unlinkat);

static int remove_file(const char *path)
{
    return remove_at(AT_FDCWD, path, 0);
}
UG_STANDS_FOR(remove_file, unlink);

static int remove_folder(const char *path)
{
    return remove_at(AT_FDCWD, path, AT_REMOVEDIR);
}
UG_STANDS_FOR(remove_folder, rmdir);

static int remove_either(const char *path)
{
    int status = remove_file(path);
    return status && errno == EISDIR ? remove_folder(path) : status;
}
UG_STANDS_FOR(remove_either, remove);
