#include "reference/guest/overlay.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "reference/guest/interpose.h"
#include "reference/guest/layers.h"

/* Recursive, for a signal's handler that opens a file. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static bool was_entered;

/* Returns errno, which a call that succeeds should leave as it was. */
static int enter(void)
{
    ug_step_outside();
    pthread_mutex_lock(&lock);
    was_entered = true;
    return errno;
}

bool ug_files_were_used(void)
{
    return was_entered;
}

static bool leave(bool has_worked, int errno_before)
{
    if (has_worked)
        errno = errno_before;
    pthread_mutex_unlock(&lock);
    ug_step_inside();
    return has_worked;
}

static bool fail(int error)
{
    errno = error;
    return false;
}

/* To hand the program an error of ours would send it down a path that it does not take alone. */
static void insist(bool has_worked, const struct ug_layered *file)
{
    if (has_worked)
        return;
    static char what[PATH_MAX + 128];
    snprintf(what, sizeof what, "changes %s, of which no private copy could be made (%s)",
             file->name, strerror(errno));
    ug_refuse(what);
}

static bool may(const char *path, int what)
{
    return faccessat(AT_FDCWD, path, what, AT_EACCESS) == 0;
}

/* Makes the missing folders of a path in the overlay, like those that they stand for. */
static bool make_folders_above(char *path)
{
    char *top = strchr(path + strlen(ug_surroundings()->overlay) + 1, '/');
    for (char *slash = top; slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        struct stat info;
        mode_t mode = stat(slash == top ? "/" : top, &info) == 0 ? info.st_mode : 0;
        bool is_there = mkdir(path, 0) == 0 ? chmod(path, mode | S_IRWXU) == 0 : errno == EEXIST;
        *slash = '/';
        if (!is_there)
            return false;
    }
    return true;
}

static bool copy_bytes(const struct ug_layered *file, bool is_emptied)
{
    int to = open(file->copy, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    int from = is_emptied ? -1 : open(file->name, O_RDONLY | O_CLOEXEC);
    ssize_t moved = to < 0 || (!is_emptied && from < 0) ? -1 : !is_emptied;
    while (moved > 0)
        moved = sendfile(to, from, NULL, 1 << 30);
    if (from >= 0)
        close(from);
    return to >= 0 && close(to) == 0 && moved == 0;
}

static bool copy_link(const struct ug_layered *file)
{
    char target[PATH_MAX] = "";
    return readlink(file->name, target, sizeof target - 1) >= 0 && symlink(target, file->copy) == 0;
}

/* A folder's entries stay where they are. */
static void copy_up(struct ug_layered *file, bool is_emptied)
{
    if (file->layer != UG_IN_USERS)
        return;
    mode_t mode = file->info.st_mode;
    insist(make_folders_above(file->copy), file);
    insist(S_ISREG(mode)   ? copy_bytes(file, is_emptied)
           : S_ISLNK(mode) ? copy_link(file)
           : S_ISDIR(mode) ? mkdir(file->copy, 0) == 0 || errno == EEXIST
                           : mknod(file->copy, mode, file->info.st_rdev) == 0,
           file);
    if (!S_ISLNK(mode))
        chmod(file->copy, S_ISDIR(mode) ? mode | S_IRWXU : mode);
    utimensat(AT_FDCWD, file->copy, (struct timespec[]){file->info.st_atim, file->info.st_mtim},
              AT_SYMLINK_NOFOLLOW);
    file->layer = UG_IN_OVERLAY;
}

/* Before an entry is made or removed. */
static bool open_folder_of(struct ug_layered *file)
{
    struct ug_layered folder = *file;
    ug_layers_ascend(&folder);
    if (ug_layers_show_users(&folder) && !may(folder.name, W_OK | X_OK))
        return false;
    insist(make_folders_above(file->copy), file);
    return true;
}

/* Stops at the first entry for which `visit` is false, and then is false too. */
static bool each_entry(const struct ug_layered *folder,
                       bool (*visit)(struct ug_layered *entry, void *context), void *context)
{
    bool goes_on = true;
    for (enum ug_layer layer = UG_IN_OVERLAY; layer <= UG_IN_USERS; layer++) {
        DIR *entries = opendir(layer == UG_IN_OVERLAY ? folder->copy : folder->name);
        for (struct dirent *found; goes_on && entries && (found = readdir(entries));) {
            if (strcmp(found->d_name, ".") == 0 || strcmp(found->d_name, "..") == 0)
                continue;
            struct ug_layered entry = *folder;
            if (ug_layers_descend(&entry, found->d_name) &&
                (entry.layer == UG_IN_KERNEL ? UG_IN_USERS : entry.layer) == layer)
                goes_on = visit(&entry, context);
        }
        if (entries)
            closedir(entries);
    }
    return goes_on;
}

static bool prepare(struct ug_layered *file, unsigned intent)
{
    mode_t mode = file->info.st_mode;
    if (file->layer == UG_IN_KERNEL)
        return true;
    if (!mode) {
        file->layer = UG_IN_OVERLAY;
        return intent & UG_TO_CREATE ? open_folder_of(file) : fail(ENOENT);
    }
    if (intent & UG_TO_BE_FIRST)
        return fail(EEXIST);
    if (intent & UG_TO_READ && strcmp(file->name, "/dev/tty") == 0)
        ug_refuse("waits for input");
    if (intent & UG_TO_ENTER && S_ISDIR(mode) && ug_layers_show_users(file))
        file->layer = UG_IN_USERS;
    if (intent & (UG_TO_WRITE | UG_TO_EMPTY) && S_ISREG(mode)) {
        if (!may(ug_layers_place(file), W_OK))
            return false;
        copy_up(file, intent & UG_TO_EMPTY);
    }
    if (intent & UG_TO_MARK)
        copy_up(file, false);
    return true;
}

const char *ug_overlay_path(char room[PATH_MAX], int at, const char *path, unsigned intent)
{
    if (!path)
        errno = EFAULT;
    if (!path || !*path || !ug_surrounded())
        return path;
    int before = enter();
    struct ug_layered file;
    bool is_ready =
        ug_layers_find(&file, at, path, intent & UG_TO_FOLLOW) && prepare(&file, intent);
    if (is_ready)
        memcpy(stpcpy(room, ug_layers_place(&file)), "/", file.ends_in_slash ? 2 : 0);
    return leave(is_ready, before) ? room : NULL;
}

static bool add_likeness(struct ug_layered *entry, void *listing)
{
    int at = *(int *)listing;
    const char *name = strrchr(entry->name, '/') + 1;
    mode_t mode = entry->info.st_mode;
    return (S_ISDIR(mode) ? mkdirat(at, name, 0700)
            : S_ISLNK(mode)
                ? symlinkat(".", at, name)
                : mknodat(at, name, (S_ISREG(mode) ? S_IFREG : S_IFIFO) | 0600, 0)) == 0;
}

/* With a real folder to read, all of libc's ways of reading one work as they are. */
static void make_listing(char listing[PATH_MAX], const struct ug_layered *folder)
{
    static unsigned count;
    errno = ENAMETOOLONG;
    insist(snprintf(listing, PATH_MAX, "%s/%u%s/", ug_surroundings()->overlay, count++,
                    folder->name) < PATH_MAX &&
               make_folders_above(listing),
           folder);
    int at = open(listing, O_PATH | O_CLOEXEC);
    insist(at >= 0 && each_entry(folder, add_likeness, &at), folder);
    close(at);
}

const char *ug_overlay_listing(char room[PATH_MAX], int at, const char *path)
{
    if (!ug_surrounded())
        return path;
    int before = enter();
    struct ug_layered folder;
    bool is_found = ug_layers_find(&folder, at, path, true) && prepare(&folder, UG_TO_LOOK);
    if (is_found && folder.layer == UG_IN_OVERLAY && S_ISDIR(folder.info.st_mode) &&
        ug_layers_show_users(&folder))
        make_listing(room, &folder);
    else if (is_found)
        stpcpy(room, ug_layers_place(&folder));
    return leave(is_found, before) ? room : NULL;
}

const char *ug_overlay_name(char room[PATH_MAX], int descriptor)
{
    int before = enter();
    return leave(ug_layers_name(room, descriptor), before) ? room : NULL;
}

bool ug_overlay_resolve(char resolved[PATH_MAX], const char *path)
{
    int before = enter();
    struct ug_layered file;
    bool is_found =
        ug_layers_find(&file, AT_FDCWD, path, true) && (file.info.st_mode || fail(ENOENT));
    if (is_found)
        stpcpy(resolved, file.name);
    return leave(is_found, before);
}

static bool stop_at_any(struct ug_layered *entry, void *context)
{
    (void)entry, (void)context;
    return false;
}

/* Whether a file that is there may go, to one who takes it for a folder or for none. */
static bool may_go(const struct ug_layered *file, bool as_folder)
{
    if (S_ISDIR(file->info.st_mode) != as_folder)
        return fail(as_folder ? ENOTDIR : EISDIR);
    return !as_folder || each_entry(file, stop_at_any, NULL) || fail(ENOTEMPTY);
}

static bool find_entry(struct ug_layered *file, int at, const char *path)
{
    if (!ug_layers_find(file, at, path, false))
        return false;
    const char *last = basename(path);
    if (strcmp(last, ".") == 0 || strcmp(last, "..") == 0 || strcmp(file->name, "/") == 0)
        return fail(EINVAL);
    return file->layer != UG_IN_KERNEL || fail(EPERM);
}

static bool remove_entry(int at, const char *path, int flags)
{
    struct ug_layered file;
    if (!find_entry(&file, at, path) || !prepare(&file, UG_TO_LOOK) ||
        !may_go(&file, flags & AT_REMOVEDIR) || !open_folder_of(&file) ||
        (file.layer == UG_IN_OVERLAY && unlinkat(AT_FDCWD, file.copy, flags)))
        return false;
    ug_layers_hide_users(&file);
    return true;
}

int ug_overlay_remove(int at, const char *path, int flags)
{
    int before = enter();
    return leave(remove_entry(at, path, flags), before) ? 0 : -1;
}

static bool copy_up_tree(struct ug_layered *file, void *context)
{
    copy_up(file, false);
    return !S_ISDIR(file->info.st_mode) || each_entry(file, copy_up_tree, context);
}

static bool move_entry(struct ug_layered *from, struct ug_layered *to, unsigned flags)
{
    bool is_swap = flags & RENAME_EXCHANGE, replaces = to->info.st_mode;
    if (!from->info.st_mode || (is_swap && !replaces))
        return fail(ENOENT);
    if (replaces && flags & RENAME_NOREPLACE)
        return fail(EEXIST);
    if (strcmp(from->name, to->name) == 0)
        return true;
    if (ug_is_under(to->name, from->name))
        return fail(EINVAL);
    if (ug_is_under(from->name, to->name))
        return fail(is_swap ? EINVAL : ENOTEMPTY);
    if (replaces && !is_swap && !may_go(to, S_ISDIR(from->info.st_mode)))
        return false;
    if (!open_folder_of(from) || !open_folder_of(to))
        return false;
    copy_up_tree(from, NULL);
    if (is_swap)
        copy_up_tree(to, NULL);
    if (renameat2(AT_FDCWD, from->copy, AT_FDCWD, to->copy, flags))
        return false;
    ug_layers_hide_users(from);
    ug_layers_hide_users(to);
    return true;
}

int ug_overlay_rename(int from_at, const char *from, int to_at, const char *to, unsigned flags)
{
    int before = enter();
    struct ug_layered source, target;
    bool is_moved = find_entry(&source, from_at, from) && find_entry(&target, to_at, to) &&
                    move_entry(&source, &target, flags);
    return leave(is_moved, before) ? 0 : -1;
}
