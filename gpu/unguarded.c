#include "gpu/unguarded.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "gpu/paths.h"
#include "gpu/source/tokens.h"

enum { HEADER_LIMIT = 16 << 20 };

struct header_walk {
    struct ug_arena *arena;
    struct ug_strings folders, seen, unguarded;
    struct ug_strings macros; /* that the includers define, which may make another header of it */
};

/* What follows the directive's name, if the line is that directive. */
static const char *after_directive(const char *line, const char *name)
{
    line += strspn(line, " \t");
    if (*line++ != '#')
        return NULL;
    line += strspn(line, " \t");
    if (!ug_starts_with(line, name))
        return NULL;
    line += strlen(name);
    return line + strspn(line, " \t");
}

/* With a macro for its name, it may be another one each time. */
static bool defines_by_name(struct ug_arena *arena, const char *text)
{
    struct ug_tokens tokens;
    ug_tokenize(&tokens, arena, text, NULL);
    for (int at = 1; at <= tokens.count; at = ug_group_end(&tokens, at) + 1) {
        int name = ug_is(&tokens, at - 1, ")") ? ug_group_start(&tokens, at - 1) - 1 : at - 1;
        const char *spelling = ug_spelling(&tokens, name);
        if (ug_is(&tokens, at, "{") && strpbrk(spelling, "abcdefghijklmnopqrstuvwxyz") &&
            (name < at - 1 || ug_is(&tokens, name, "struct union enum") ||
             ug_is(&tokens, name - 1, "struct union enum class")))
            return true;
    }
    return false;
}

static bool mentions(struct ug_arena *arena, const char *text, const char *name)
{
    struct ug_tokens tokens;
    if (!strstr(text, name))
        return false;
    ug_tokenize(&tokens, arena, text, NULL);
    return ug_find(&tokens, 1, tokens.count, name);
}

static const char *find_header(const struct header_walk *walk, const char *from, const char *name)
{
    const char *path = ug_path_from(walk->arena, ug_folder_of(walk->arena, from), name);
    for (size_t k = 0; k < walk->folders.count && access(path, R_OK) != 0; k++)
        path = ug_path_from(walk->arena, walk->folders.items[k], name);
    return ug_resolved_path(walk->arena, path);
}

static void visit(struct header_walk *walk, const char *path)
{
    struct ug_arena *arena = walk->arena;
    struct ug_error ignored;
    if (ug_strings_have(walk->seen, path))
        return;
    UG_ADD(arena, &walk->seen, path);
    const char *text = ug_file_read(arena, path, HEADER_LIMIT, NULL, &ignored);
    const char *suffix = strrchr(path, '.');
    bool may_repeat = !text || !ug_listed(suffix ? suffix : "", ".h .hh .hpp .hxx .cuh");
    UG_EACH (macro, walk->macros)
        may_repeat = may_repeat || mentions(arena, text, *macro);
    size_t inherited = walk->macros.count;
    int depth = 0;        /* inside a namespace, say, it is another header too */
    bool is_first = true; /* a guard is the first directive */
    for (char *rest = ug_strdup(arena, text), *line; (line = strsep(&rest, "\n"));) {
        const char *name = after_directive(line, "include");
        const char *pragma = after_directive(line, "pragma");
        const char *macro = after_directive(line, "define");
        if (macro)
            UG_ADD(arena, &walk->macros, ug_strndup(arena, macro, strcspn(macro, " \t\r(")));
        for (const char *at = line; *at; at++)
            depth += (*at == '{') - (*at == '}');
        if (name && !depth && *name++ == '"')
            visit(walk, find_header(walk, path, ug_strndup(arena, name, strcspn(name, "\""))));
        may_repeat |= (pragma && ug_starts_with(pragma, "once")) || after_directive(line, "undef");
        if (is_first && after_directive(line, ""))
            may_repeat |= after_directive(line, "if") != NULL;
        is_first &= !after_directive(line, "");
    }
    walk->macros.count = inherited;
    if (!may_repeat && defines_by_name(arena, text))
        UG_ADD(arena, &walk->unguarded, path);
}

struct ug_strings ug_unguarded_headers(struct ug_arena *arena, const char *path,
                                       struct ug_strings folders)
{
    struct header_walk walk = {arena, folders};
    visit(&walk, path);
    return walk.unguarded;
}
