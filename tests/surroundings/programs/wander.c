/* Makes random calls on a few names, and prints all that it can see. The argument is a seed. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static char home[PATH_MAX];

static const char *pick(char path[64])
{
    static const char *const parts[] = {"a", "b", "c", "d", "d", "e", "l"};
    path[0] = 0;
    for (int depth = rand() % 5 / 2; depth >= 0; depth--) {
        strncat(path, parts[rand() % 7], 2);
        strncat(path, depth ? "/" : "", 2);
    }
    return path;
}

static int put(int file, int step)
{
    return file < 0 ? -1 : (dprintf(file, "%d.", step), close(file));
}

static int put_stream(FILE *file, int step)
{
    return file ? (fprintf(file, "%d,", step), fclose(file)) : -1;
}

static int map(const char *path)
{
    int file = open(path, O_RDWR);
    if (file < 0)
        return -1;
    char *bytes = mmap(NULL, 1, PROT_WRITE, MAP_SHARED, file, 0);
    if (lseek(file, 0, SEEK_END) > 0)
        *bytes = '#';
    munmap(bytes, 1);
    return close(file);
}

static int through_reader(const char *path, int step)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return -1;
    fchmod(fileno(file), 0750);
    return put_stream(freopen(NULL, "a", file), step);
}

static int from_within(const char *folder, const char *path, int step)
{
    char here[PATH_MAX];
    if (chdir(folder) || !getcwd(here, sizeof here))
        return -1;
    printf("in %s\n", here + strlen(home));
    int status = put(creat(path, 0640), step);
    return chdir(home) | status;
}

static int remove_within(const char *folder, const char *path)
{
    DIR *entries = opendir(folder);
    if (!entries)
        return -1;
    int status = unlinkat(dirfd(entries), path, 0);
    return closedir(entries) | status;
}

static int act(int action, const char *a, const char *b, int step)
{
    // clang-format off
    switch (action) {
    case 0: return put_stream(fopen(a, "w"), step);
    case 1: return put_stream(fopen(a, "a"), step);
    case 2: return put_stream(fopen(a, "r+"), step);
    case 3: return put_stream(fopen(a, "wx"), step);
    case 4: return put(open(a, O_WRONLY | O_TRUNC | O_NOFOLLOW), step);
    case 5: return mkdir(a, 0755);
    case 6: return rmdir(a);
    case 7: return unlink(a);
    case 8: return remove(a);
    case 9: return rename(a, b);
    case 10: return renameat2(AT_FDCWD, a, AT_FDCWD, b, RENAME_NOREPLACE);
    case 11: return symlink(b, a);
    case 12: return link(a, b);
    case 13: return truncate(a, 2);
    case 14: return chmod(a, 0700 | step % 64);
    case 15: return map(a);
    case 16: return through_reader(a, step);
    case 17: return from_within(a, b, step);
    default: return remove_within(a, b);
    }
    // clang-format on
}

static void show(const char *path)
{
    struct stat info;
    char text[PATH_MAX] = "", whole[PATH_MAX];
    if (lstat(path, &info))
        abort();
    int file = S_ISREG(info.st_mode) ? open(path, O_RDONLY) : -1;
    ssize_t size = file < 0 ? readlink(path, text, 99) : read(file, text, 99);
    close(file);
    printf(" %s %o %zd '%s' %d %s\n", path, info.st_mode, size, text, access(path, R_OK),
           realpath(path, whole) ? whole + strlen(home) : strerror(errno));
    struct dirent **entries;
    int count = S_ISDIR(info.st_mode) ? scandir(path, &entries, NULL, alphasort) : 0;
    for (int k = 2; k < count; k++) {
        printf(" kind %d", entries[k]->d_type);
        snprintf(whole, sizeof whole, "%s/%s", path, entries[k]->d_name);
        show(whole);
    }
}

int main(int argc, char **argv)
{
    if (argc != 2 || !getcwd(home, sizeof home))
        return 1;
    srand(strtoul(argv[1], NULL, 10));
    for (int step = 0; step < 100; step++) {
        char a[64], b[64];
        int action = rand() % 19;
        int status = act(action, pick(a), pick(b), step);
        printf("%d(%s, %s): %s\n", action, a, b, status ? strerror(errno) : "done");
        if (!status)
            show(".");
    }
    glob_t found;
    if (glob("*/*", 0, NULL, &found) == 0)
        for (size_t k = 0; k < found.gl_pathc; k++)
            puts(found.gl_pathv[k]);
}
