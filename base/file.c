#include "base/file.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_on(struct ug_error *err, const char *verb, const char *path, int code)
{
    return ug_fail(err, UG_CAUSE_MACHINE, (struct ug_place){path, 0}, "cannot %s: %s", verb,
                   strerror(code));
}

char *ug_file_read(struct ug_arena *arena, const char *path, size_t limit, size_t *size,
                   struct ug_error *err)
{
    struct ug_place place = {path, 0};
    struct stat info;
    if (stat(path, &info) != 0)
        return ug_fail_null(err, UG_CAUSE_CASE, place, "cannot read: %s", strerror(errno));
    if (!S_ISREG(info.st_mode))
        return ug_fail_null(err, UG_CAUSE_CASE, place, "cannot read: not a regular file");
    size_t length = (size_t)info.st_size;
    if (length > limit)
        return ug_fail_null(err, UG_CAUSE_LIMIT, place, "the file has %zu bytes; the limit is %zu",
                            length, limit);
    FILE *in = fopen(path, "rbe");
    if (!in)
        return ug_fail_null(err, errno == EACCES ? UG_CAUSE_CASE : UG_CAUSE_MACHINE, place,
                            "cannot read: %s", strerror(errno));
    char *bytes = ug_alloc(arena, length + 1);
    bool whole = fread(bytes, 1, length, in) == length;
    fclose(in);
    if (!whole)
        return ug_fail_null(err, UG_CAUSE_MACHINE, place, "cannot read: %s", strerror(EIO));
    if (size)
        *size = length;
    return bytes;
}

bool ug_file_write(const char *path, void (*write)(FILE *out, const void *context),
                   const void *context, struct ug_error *err)
{
    struct stat info;
    bool direct = stat(path, &info) == 0 && !S_ISREG(info.st_mode);
    /* Renaming over a symbolic link would replace the link, not its target. */
    char resolved[PATH_MAX], temporary[PATH_MAX + 32];
    const char *target = !direct && realpath(path, resolved) ? resolved : path;
    snprintf(temporary, sizeof temporary, "%s.%d.part", target, (int)gettid());

    FILE *out = fopen(direct ? path : temporary, "wbe");
    if (!out)
        return fail_on(err, "write", path, errno);
    errno = 0;
    write(out, context);
    bool whole = fflush(out) == 0 && !ferror(out);
    int code = errno;
    if (fclose(out) != 0 || (whole && !direct && rename(temporary, target) != 0)) {
        whole = false;
        code = errno;
    }
    if (!whole && !direct)
        unlink(temporary);
    return whole || fail_on(err, "write", path, code ? code : EIO);
}

const char *ug_canonical_path(struct ug_arena *arena, const char *path)
{
    enum { MAX_LINKS = 40 };
    char buffer[PATH_MAX];
    char *done =
        ug_strdup(arena, *path != '/' && getcwd(buffer, sizeof buffer) && buffer[1] ? buffer : "");
    int links = 0;
    for (char *rest = ug_strdup(arena, path), *name; (name = strsep(&rest, "/"));) {
        if (!strcmp(name, "..") && *done)
            *strrchr(done, '/') = '\0';
        if (!*name || !strcmp(name, ".") || !strcmp(name, ".."))
            continue;
        char *next = ug_format(arena, "%s/%s", done, name);
        ssize_t length = links < MAX_LINKS ? readlink(next, buffer, sizeof buffer) : -1;
        if (length <= 0) {
            done = next;
            continue;
        }
        links++;
        rest = ug_format(arena, "%.*s/%s", (int)length, buffer, rest ? rest : "");
        if (*buffer == '/')
            *done = '\0';
    }
    return *done ? done : "/";
}

bool ug_make_folders(const char *path, struct ug_error *err)
{
    char prefix[PATH_MAX];
    if (snprintf(prefix, sizeof prefix, "%s/", path) >= (int)sizeof prefix)
        return fail_on(err, "create", path, ENAMETOOLONG);
    for (char *slash = strchr(prefix + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(prefix, 0777) != 0 && errno != EEXIST)
            return fail_on(err, "create", prefix, errno);
        *slash = '/';
    }
    /* With its closing slash, the path can be reached only if it is a folder. */
    return access(prefix, F_OK) == 0 || fail_on(err, "create", path, errno);
}
