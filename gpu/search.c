#include "gpu/search.h"

#include <ctype.h>
#include <glob.h>
#include <string.h>
#include <sys/stat.h>

#include "base/dictionary.h"

#define BREAKS "\"<>()\\,= \t\r\n"

static void add_name(struct ug_search *search, const char *start, size_t length)
{
    if (length)
        UG_ADD(search->arena, &search->names, ug_strndup(search->arena, start, length));
}

/* Names stand in quotes or angles, or bare with a suffix, for a macro to quote. */
static void read_directive(struct ug_search *search, const char *at, const char *end)
{
    while (at < end) {
        size_t length = strcspn(at, BREAKS);
        const char *dot = memrchr(at, '.', length);
        if (*at == '"' || *at == '<')
            add_name(search, at + 1, strcspn(at + 1, "\">\\\n"));
        else if (dot && dot > at && isalpha((unsigned char)dot[1]))
            add_name(search, at, length);
        at += UG_MAX(length, 1);
    }
}

void ug_search_text(struct ug_search *search, const char *folder, const char *text)
{
    size_t before = search->names.count;
    for (const char *at = text; (at = strstr(at, "__has_include"));) {
        at += strspn(at, "_abcdefghijklmnopqrstuvwxyz");
        at += strspn(at, " \t");
        search->asks_for_presence = true;
        search->asks_by_macro |= *at == '(' && !strchr("\"<", at[1 + strspn(at + 1, " \t")]);
    }
    text += ug_starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
    while (*(text += strspn(text, " \t\r\n"))) {
        const char *end = strchrnul(text, '\n');
        while (*end && end[end[-1] == '\r' ? -2 : -1] == '\\')
            end = strchrnul(end + 1, '\n');
        size_t length = (size_t)(end - text);
        if ((*text == '#' && !ug_starts_with(text, "#line")) || ug_starts_with(text, "-D") ||
            memmem(text, length, "#include", strlen("#include")) ||
            memmem(text, length, "__has_include", strlen("__has_include")) ||
            memmem(text, length, ".incbin", strlen(".incbin")))
            read_directive(search, text, end);
        text = end;
    }
    if (folder && search->names.count > before && !ug_strings_have(search->folders, folder))
        UG_ADD(search->arena, &search->folders, folder);
}

static void try_path(struct ug_arena *arena, const char *path, struct ug_strings *found)
{
    struct stat info;
    if (stat(path, &info) == 0 && S_ISREG(info.st_mode))
        UG_ADD(arena, found, path);
}

static void add_all_headers(struct ug_arena *arena, const char *folder, struct ug_strings *found)
{
    struct ug_writer pattern = {arena};
    for (; *folder; folder++)
        ug_putf(&pattern, "%s%c", strchr("\\*?[]{}", *folder) ? "\\" : "", *folder);
    ug_put(&pattern, "/{*,*/*,*/*/*}.{h,hh,hpp,hxx,cuh,inc,inl,def}");
    glob_t headers = {0};
    glob(pattern.text, GLOB_BRACE, NULL, &headers);
    for (size_t k = 0; k < headers.gl_pathc; k++)
        try_path(arena, ug_strdup(arena, headers.gl_pathv[k]), found);
    globfree(&headers);
}

struct ug_strings ug_search_results(const struct ug_search *search, const char *toolkit)
{
    struct ug_arena *arena = search->arena;
    struct ug_strings folders = {0}, found = {0};
    ug_strings_join(arena, &folders, search->folders);
    for (size_t k = 0; search->asks_by_macro && k < folders.count; k++)
        add_all_headers(arena, folders.items[k], &found);
    UG_ADD(arena, &folders, "/usr/local/include");
    /* These come last, so a new header there changes only the answer to that question. */
    if (search->asks_for_presence)
        UG_ADD(arena, &folders, "/usr/include", "/usr/include/x86_64-linux-gnu",
               ug_format(arena, "%sinclude", toolkit), ug_format(arena, "%sinclude/cccl", toolkit));
    struct ug_dictionary tried = {0};
    UG_EACH (name, search->names) {
        if ((*ug_dictionary_at(arena, &tried, *name, strlen(*name)))++)
            continue;
        if (**name == '/')
            try_path(arena, *name, &found);
        else
            UG_EACH (folder, folders)
                try_path(arena, ug_format(arena, "%s/%s", *folder, *name), &found);
    }
    return found;
}
