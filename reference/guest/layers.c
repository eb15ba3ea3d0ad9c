#include "reference/guest/layers.h"

#include <fcntl.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "reference/guest/chance.h"
#include "reference/guest/interpose.h"

enum { MOST_LINKS = 40 }; /* as in Linux */

static void *hidden; /* a tree of names, for tsearch */

static bool fail(int error)
{
    errno = error;
    return false;
}

bool ug_is_under(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
}

/* Turns a path that the kernel gave into the program's, in place. */
static char *unveil(char *path)
{
    const char *overlay = ug_surroundings()->overlay;
    if (!ug_is_under(path, overlay) || !path[strlen(overlay)])
        return path;
    const char *rest = strchr(path + strlen(overlay) + 1, '/');
    rest = rest ? rest : "/";
    return memmove(path, rest, strlen(rest) + 1);
}

static bool read_link(char target[PATH_MAX], const char *link)
{
    ssize_t length = readlink(link, target, PATH_MAX - 1);
    if (length < 0)
        return false;
    target[length] = 0;
    unveil(target);
    return true;
}

bool ug_layers_name(char name[PATH_MAX], int descriptor)
{
    if (descriptor == AT_FDCWD)
        return getcwd(name, PATH_MAX) && unveil(name);
    struct stat info;
    if (fstat(descriptor, &info))
        return false;
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return (info.st_nlink && read_link(name, link) && name[0] == '/') || fail(ENOENT);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(a, b);
}

static bool is_hidden(const char *name)
{
    char above[PATH_MAX];
    snprintf(above, sizeof above, "%s", name);
    for (char *slash; hidden && (slash = strrchr(above, '/')); *slash = 0)
        if (tfind(above, &hidden, compare_names))
            return true;
    return false;
}

bool ug_layers_show_users(const struct ug_layered *file)
{
    struct stat info;
    return !is_hidden(file->name) && lstat(file->name, &info) == 0;
}

void ug_layers_hide_users(const struct ug_layered *file)
{
    if (!ug_layers_show_users(file))
        return;
    char *name = strdup(file->name);
    if (!name || !tsearch(name, &hidden, compare_names))
        ug_refuse("runs out of memory");
}

const char *ug_layers_place(const struct ug_layered *file)
{
    return file->layer == UG_IN_OVERLAY ? file->copy : file->name;
}

/* Fills in the rest from the name. */
static bool look(struct ug_layered *file)
{
    if (snprintf(file->copy, PATH_MAX - 1, "%s/files%s", ug_surroundings()->overlay, file->name) >=
        PATH_MAX - 1)
        return fail(ENAMETOOLONG);
    bool is_kernels = ug_is_under(file->name, "/proc") || ug_is_under(file->name, "/sys");
    file->layer = UG_IN_OVERLAY;
    if (!is_kernels && lstat(file->copy, &file->info) == 0)
        return true;
    file->layer = is_kernels ? UG_IN_KERNEL : UG_IN_USERS;
    errno = ENOENT;
    if (!is_hidden(file->name) && lstat(file->name, &file->info) == 0)
        return true;
    file->layer = is_kernels ? UG_IN_KERNEL : UG_IN_NEITHER;
    file->info = (struct stat){0};
    return errno == ENOENT;
}

bool ug_layers_descend(struct ug_layered *file, const char *entry)
{
    char own_number[16];
    snprintf(own_number, sizeof own_number, "%d", ug_seeded_pid());
    if (strcmp(file->name, "/proc") == 0 && strcmp(entry, own_number) == 0)
        entry = "self";
    size_t length = file->name[1] ? strlen(file->name) : 0;
    if (length + strlen(entry) + 2 > PATH_MAX)
        return fail(ENAMETOOLONG);
    snprintf(file->name + length, PATH_MAX - length, "/%s", entry);
    return look(file);
}

void ug_layers_ascend(struct ug_layered *file)
{
    char *slash = strrchr(file->name, '/');
    slash[slash == file->name] = 0;
    look(file);
}

/* As /dev/stdout leads to. It is the open file itself, whatever its text says. */
static bool is_descriptors_link(const struct ug_layered *file)
{
    return file->layer == UG_IN_KERNEL && strstr(file->name, "/fd/");
}

static bool start_at_root(struct ug_layered *file)
{
    memcpy(file->name, "/", 2);
    return look(file);
}

/* Puts the text of the link that `file` is before the `rest` of the path, in `path`. */
static bool expand_link(struct ug_layered *file, char path[PATH_MAX], const char *rest)
{
    char joined[PATH_MAX];
    if (!read_link(joined, ug_layers_place(file)))
        return false;
    size_t length = strlen(joined);
    if (length + strlen(rest) >= PATH_MAX)
        return fail(ENAMETOOLONG);
    memcpy(joined + length, rest, strlen(rest) + 1);
    memcpy(path, joined, strlen(joined) + 1);
    ug_layers_ascend(file);
    return path[0] != '/' || start_at_root(file);
}

static bool walk(struct ug_layered *file, char path[PATH_MAX], bool follows)
{
    int links = 0;
    const char *rest = path;
    while (*(rest += strspn(rest, "/"))) {
        if (!S_ISDIR(file->info.st_mode))
            return fail(file->info.st_mode ? ENOTDIR : ENOENT);
        char entry[NAME_MAX + 1];
        size_t length = strcspn(rest, "/");
        if (length > NAME_MAX)
            return fail(ENAMETOOLONG);
        snprintf(entry, sizeof entry, "%.*s", (int)length, rest);
        rest += length;
        file->ends_in_slash = *rest;
        if (strcmp(entry, "..") == 0)
            ug_layers_ascend(file);
        else if (strcmp(entry, ".") != 0 && !ug_layers_descend(file, entry))
            return false;
        if (S_ISLNK(file->info.st_mode) && (*rest || (follows && !is_descriptors_link(file)))) {
            if (++links > MOST_LINKS)
                return fail(ELOOP);
            if (!expand_link(file, path, rest))
                return false;
            rest = path;
        }
    }
    return !file->ends_in_slash || !file->info.st_mode || S_ISDIR(file->info.st_mode) ||
           fail(ENOTDIR);
}

bool ug_layers_find(struct ug_layered *file, int at, const char *path, bool follows)
{
    if (!path || !*path)
        return fail(path ? ENOENT : EFAULT);
    char rest[PATH_MAX];
    if (snprintf(rest, sizeof rest, "%s", path) >= PATH_MAX)
        return fail(ENAMETOOLONG);
    file->ends_in_slash = false;
    bool has_started =
        path[0] == '/' ? start_at_root(file) : ug_layers_name(file->name, at) && look(file);
    return has_started && walk(file, rest, follows);
}
