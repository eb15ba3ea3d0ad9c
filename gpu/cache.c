#include "gpu/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>

#include "gpu/paths.h"
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "gpu/diagnostics.h"

enum { FILE_LIMIT = 1 << 30, DAY = 24 * 60 * 60, DAYS_KEPT = 30 };

/* FNV-1a, 128 bits. */
typedef unsigned __int128 digest;
#define DIGEST_START ((digest)0x6c62272e07bb0142 << 64 | 0x62b821756295c58d)

static digest mix_bytes(digest sum, const char *bytes, size_t size)
{
    for (size_t k = 0; k < size; k++)
        sum = (sum ^ (unsigned char)bytes[k]) * ((digest)1 << 88 | 0x13b);
    return sum;
}

static digest mix(digest sum, const char *text)
{
    return mix_bytes(sum, text, strlen(text) + 1);
}

static const char *entry_path(struct ug_arena *arena, const struct ug_recipe *recipe, digest sum,
                              const char *suffix)
{
    return ug_format(arena, "%s/ug-%016llx%016llx%s", recipe->tools->cache,
                     (unsigned long long)(sum >> 64), (unsigned long long)sum, suffix);
}

const char *ug_digest(struct ug_arena *arena, const void *bytes, size_t size)
{
    digest sum = mix_bytes(DIGEST_START, bytes, size);
    return ug_format(arena, "%016llx%016llx", (unsigned long long)(sum >> 64),
                     (unsigned long long)sum);
}

const char *ug_file_stamp(struct ug_arena *arena, const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0)
        return "absent";
    return ug_format(arena, "%lld %lld.%ld", (long long)info.st_size,
                     (long long)info.st_mtim.tv_sec, info.st_mtim.tv_nsec);
}

/* Installed headers are many and change only by being replaced; all others are read. */
static digest mix_file(struct ug_arena *arena, const struct ug_recipe *recipe, digest sum,
                       const char *path)
{
    if (ug_starts_with(path, "/usr/include/") || ug_starts_with(path, "/usr/lib/") ||
        ug_starts_with(path, recipe->tools->home))
        return mix(sum, ug_file_stamp(arena, path));
    struct ug_error ignored;
    size_t size = 0;
    const char *bytes = ug_file_read(arena, path, FILE_LIMIT, &size, &ignored);
    return bytes ? mix_bytes(sum, bytes, size + 1) : mix(sum, "unreadable");
}

/* Whether `folder` holds a file that `#include` could take for `path`. */
static bool could_hide(struct ug_arena *arena, const char *folder, const char *path)
{
    const char *tail = path + strlen(path);
    for (int parts = 0; parts < 2 && (tail = memrchr(path, '/', (size_t)(tail - path))); parts++)
        if (access(ug_format(arena, "%s%s", folder, tail), F_OK) == 0)
            return true;
    return false;
}

static digest fingerprint(const struct ug_recipe *recipe, digest sum, struct ug_strings files)
{
    UG_EACH (path, files) {
        struct ug_arena scratch = {0};
        sum = mix_file(&scratch, recipe, mix(sum, *path), *path);
        UG_EACH (folder, recipe->folders)
            sum = mix(sum, could_hide(&scratch, *folder, *path) ? "+" : "-");
        ug_arena_free(&scratch);
    }
    return sum;
}

static const char *look_up(struct ug_arena *arena, const struct ug_recipe *recipe, digest key)
{
    struct ug_error ignored;
    const char *index = entry_path(arena, recipe, key, ".files");
    char *list = ug_file_read(arena, index, FILE_LIMIT, NULL, &ignored);
    if (!list)
        return NULL;
    struct ug_strings files = {0};
    for (char *path; (path = strsep(&list, "\n")) && *path;)
        UG_PUSH(arena, files, path);
    const char *folder = entry_path(arena, recipe, fingerprint(recipe, key, files), "");
    if (access(folder, X_OK) != 0)
        return NULL;
    utimensat(AT_FDCWD, index, NULL, 0);
    utimensat(AT_FDCWD, folder, NULL, 0);
    return folder;
}

/* Reads one name of a make rule, and moves past it. */
static const char *rule_word(struct ug_arena *arena, const char **text)
{
    struct ug_writer word = {arena};
    const char *at = *text;
    for (; *at && *at != ' ' && *at != '\n'; at++) {
        at += (at[0] == '\\' && at[1] && strchr(" \t#", at[1])) || (at[0] == '$' && at[1] == '$');
        ug_put_bytes(&word, at, 1);
    }
    *text = at + (*at != '\0');
    return ug_written(&word);
}

struct ug_strings ug_files_read(const struct ug_workshop *shop)
{
    struct ug_error ignored;
    struct ug_strings files = {0};
    ug_strings_join(shop->arena, &files, shop->recipe->inputs);
    const char *rules = ug_load(shop->arena, shop->scratch, "headers", &ignored);
    while (rules && *rules) {
        const char *path = rule_word(shop->arena, &rules);
        if (!*path || ug_listed(path, "\\ target:") || ug_starts_with(path, shop->folder))
            continue;
        path = ug_true_paths(shop->arena, shop->recipe->root, path);
        if (*path != '/' && shop->recipe->root)
            path = ug_format(shop->arena, "%s/%s", shop->recipe->root, path);
        if (!ug_strings_have(files, path))
            UG_PUSH(shop->arena, files, path);
    }
    return files;
}

static bool changed_since(struct ug_strings files, struct timespec start)
{
    UG_EACH (path, files) {
        struct stat info;
        if (stat(*path, &info) == 0 &&
            (info.st_ctim.tv_sec != start.tv_sec ? info.st_ctim.tv_sec > start.tv_sec
                                                 : info.st_ctim.tv_nsec > start.tv_nsec))
            return true;
    }
    return false;
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info, (void)kind, (void)walk;
    remove(path);
    return 0;
}

static void remove_tree(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static bool is_older(const char *path, int days)
{
    struct stat info;
    return lstat(path, &info) == 0 && info.st_mtime < time(NULL) - (time_t)days * DAY;
}

/* At most once a day, deletes what has not been used for DAYS_KEPT. */
static void trim(struct ug_arena *arena, const char *cache)
{
    struct ug_error ignored;
    const char *marker = ug_format(arena, "%s/trimmed", cache);
    if (access(marker, F_OK) == 0 && !is_older(marker, 1))
        return;
    DIR *listing = ug_save(arena, cache, "trimmed", "", &ignored) ? opendir(cache) : NULL;
    if (!listing)
        return;
    for (struct dirent *entry; (entry = readdir(listing));) {
        const char *path = ug_format(arena, "%s/%s", cache, entry->d_name);
        if (ug_starts_with(entry->d_name, "ug-") &&
            strspn(entry->d_name + 3, "0123456789abcdef") == 32 && is_older(path, DAYS_KEPT))
            remove_tree(path);
    }
    closedir(listing);
}

/* A result whose sources were saved during the build is used once, and never found again. */
static const char *publish(const struct ug_workshop *shop, digest key, struct timespec start)
{
    struct ug_arena *arena = shop->arena;
    struct ug_strings files = ug_files_read(shop);
    const char *folder = entry_path(arena, shop->recipe, fingerprint(shop->recipe, key, files), "");
    remove_tree(shop->scratch);
    if (changed_since(files, start))
        return shop->folder;
    if (rename(shop->folder, folder) != 0) {
        if (access(folder, X_OK) != 0)
            return shop->folder;
        remove_tree(shop->folder);
    }
    struct ug_writer list = {arena};
    UG_EACH (path, files)
        ug_putf(&list, "%s\n", *path);
    struct ug_error ignored;
    ug_save(arena, shop->recipe->tools->cache,
            strrchr(entry_path(arena, shop->recipe, key, ".files"), '/') + 1, ug_written(&list),
            &ignored);
    return folder;
}

static const char *refuse_cache(const struct ug_recipe *recipe, struct ug_error *err)
{
    ug_error_set(err, UG_CAUSE_COMPILE, UG_NOWHERE,
                 "cannot write to the cache %s: %s; set ULPGATE_CACHE to another folder",
                 recipe->tools->cache, strerror(errno));
    return NULL;
}

static const char *make(struct ug_arena *arena, const struct ug_recipe *recipe, digest key,
                        struct ug_error *err)
{
    char *folder = ug_strdup(arena, entry_path(arena, recipe, key, ".XXXXXX"));
    if (!mkdtemp(folder))
        return refuse_cache(recipe, err);
    struct ug_workshop shop = {arena, recipe, folder, ug_format(arena, "%s/scratch", folder)};
    mkdir(shop.scratch, 0700);
    shop.headers = open(ug_format(arena, "%s/headers", shop.scratch),
                        O_CREAT | O_WRONLY | O_APPEND | O_CLOEXEC, 0600);
    struct timespec start;
    clock_gettime(CLOCK_REALTIME, &start);
    bool made = shop.headers < 0 ? refuse_cache(recipe, err) != NULL
                                 : recipe->make(&shop, recipe->context, err);
    if (shop.headers >= 0)
        close(shop.headers);
    if (made)
        return publish(&shop, key, start);
    remove_tree(folder);
    return NULL;
}

const char *ug_cached(struct ug_arena *arena, const struct ug_recipe *recipe, struct ug_error *err)
{
    digest key = mix(mix(DIGEST_START, recipe->tools->identity), recipe->root ? recipe->root : "");
    UG_EACH (part, recipe->key)
        key = mix(key, *part);
    const char *folder = look_up(arena, recipe, key);
    if (folder)
        return folder;

    /* The lock only spares work: whoever comes second waits, and then finds the result. */
    const char *lock_path = entry_path(arena, recipe, key, ".lock");
    int lock = open(lock_path, O_CREAT | O_RDWR | O_CLOEXEC, 0600);
    if (lock < 0)
        return refuse_cache(recipe, err);
    while (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
           !ug_deadline_passed(recipe->deadline))
        usleep(10000);
    folder = look_up(arena, recipe, key);
    if (!folder) {
        trim(arena, recipe->tools->cache);
        folder = make(arena, recipe, key, err);
    }
    unlink(lock_path);
    close(lock);
    return folder;
}

const char *ug_save(struct ug_arena *arena, const char *folder, const char *name, const char *text,
                    struct ug_error *err)
{
    const char *path = ug_format(arena, "%s/%s", folder, name);
    return ug_file_write(path, ug_write_text, text, err) ? path : NULL;
}

char *ug_load(struct ug_arena *arena, const char *folder, const char *name, struct ug_error *err)
{
    return ug_file_read(arena, ug_format(arena, "%s/%s", folder, name), FILE_LIMIT, NULL, err);
}

bool ug_compile(struct ug_workshop *shop, struct ug_strings command, const char **log,
                struct ug_error *err)
{
    struct ug_process compiler = {command, .folder = shop->recipe->root, .shared = shop->headers};
    /* Every gcc that nvcc starts appends to this list, so it covers host and device passes. */
    UG_ADD(shop->arena, &compiler.settings, "SUNPRO_DEPENDENCIES=/dev/fd/3 target", "LC_ALL=C",
           ug_format(shop->arena, "TMPDIR=%s", shop->scratch));
    if (log)
        *log = NULL;
    if (!ug_process_run(shop->arena, &compiler, shop->recipe->deadline, err))
        return false;
    if (compiler.timed_out)
        return ug_fail(err, UG_CAUSE_LIMIT, UG_NOWHERE,
                       "the time ran out while compiling; raise `timeout`");
    if (compiler.signal)
        return ug_fail(err, UG_CAUSE_COMPILE, UG_NOWHERE, "%s was ended by a signal: %s",
                       command.items[0], strsignal(compiler.signal));
    compiler.output = ug_true_paths(shop->arena, shop->recipe->root, compiler.output);
    if (log)
        *log = compiler.output;
    return !compiler.status ||
           ug_fail_compile(shop->arena, shop->recipe->tools, compiler.output, err);
}
