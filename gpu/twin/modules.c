#include "gpu/twin/modules.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "gpu/paths.h"

enum { SOURCE_LIMIT = 1 << 28 };

#define BLANKS " \t\r"

struct module_reader {
    struct ug_arena *arena;
    struct ug_strings folders;
    struct ug_modules modules;
};

static void read_file(struct module_reader *reader, const char *path);

/* The names in a statement, and each other character by itself. */
static struct ug_strings words_of(struct ug_arena *arena, const char *text)
{
    struct ug_strings words = {0};
    while (*(text += strspn(text, BLANKS "&"))) {
        size_t length = 0;
        while (isalnum((unsigned char)text[length]) || text[length] == '_')
            length++;
        char *word = ug_strndup(arena, text, UG_MAX(length, 1));
        for (char *letter = word; *letter; letter++)
            *letter = (char)tolower((unsigned char)*letter);
        UG_ADD(arena, &words, word);
        text += UG_MAX(length, 1);
    }
    return words;
}

/* module NAME | submodule (ANCESTOR[:PARENT]) NAME | use [[, NATURE] ::] NAME ... */
static void read_statement(struct module_reader *reader, const char *text)
{
    struct ug_arena *arena = reader->arena;
    struct ug_modules *modules = &reader->modules;
    struct ug_strings words = words_of(arena, text);
    const char **word = words.items;
    if (words.count == 2 && strcmp(word[0], "module") == 0) {
        UG_ADD(arena, &modules->defined, word[1]);
    } else if (words.count >= 5 && strcmp(word[0], "submodule") == 0 && *word[1] == '(') {
        UG_ADD(arena, &modules->used,
               *word[3] == ':' ? ug_format(arena, "%s@%s", word[2], word[4]) : word[2]);
        UG_ADD(arena, &modules->defined, ug_format(arena, "%s@%s", word[2], word[words.count - 1]));
    } else if (words.count >= 2 && strcmp(word[0], "use") == 0) {
        size_t at = *word[1] == ',' ? 5 : *word[1] == ':' ? 3 : 1;
        if (at < words.count && isalpha((unsigned char)*word[at]))
            UG_ADD(arena, &modules->used, word[at]);
    }
}

static void read_include(struct module_reader *reader, const char *line)
{
    struct ug_arena *arena = reader->arena;
    line += strspn(line, BLANKS "#");
    if (strncasecmp(line, "include", strlen("include")) != 0 || !(line = strpbrk(line, "'\"<")))
        return;
    const char *name = ug_strndup(arena, line + 1, strcspn(line + 1, "'\">"));
    UG_EACH (folder, reader->folders) {
        const char *path = ug_resolved_path(arena, ug_path_from(arena, *folder, name));
        if (access(path, R_OK) == 0 && !ug_strings_have(reader->modules.included, path)) {
            UG_ADD(arena, &reader->modules.included, path);
            read_file(reader, path);
        }
    }
}

static void read_file(struct module_reader *reader, const char *path)
{
    struct ug_error ignored; /* the compiler will say it */
    struct ug_writer statements = {reader->arena};
    char *rest = ug_file_read(reader->arena, path, SOURCE_LIMIT, NULL, &ignored);
    for (char *line; (line = strsep(&rest, "\n"));) {
        read_include(reader, line);
        line[strcspn(line, "!")] = '\0';
        const char *mark = strrchr(line, '&');
        bool goes_on = mark && !mark[1 + strspn(mark + 1, BLANKS)];
        if (line[strspn(line, BLANKS)])
            ug_putf(&statements, "%s%s", line, goes_on ? "" : ";");
    }
    for (char *text = statements.text, *statement; (statement = strsep(&text, ";"));)
        read_statement(reader, statement);
}

struct ug_modules ug_read_modules(struct ug_arena *arena, const char *path,
                                  struct ug_strings folders)
{
    struct module_reader reader = {arena};
    UG_ADD(arena, &reader.folders, ug_folder_of(arena, path));
    ug_strings_join(arena, &reader.folders, folders);
    read_file(&reader, path);
    return reader.modules;
}
