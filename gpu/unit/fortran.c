/* gpu/unit/fortran.c: the numbers that the user's Fortran spells, in C's spelling. */
#include <ctype.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "gpu/paths.h"
#include "gpu/unit/folded.h"
#include "gpu/unit/source.h"

#define DIGITS "0123456789"
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyz_" DIGITS

enum { SOURCE_LIMIT = 1 << 28, FIXED_FORM_MARGIN = 6 };

struct fortran {
    struct ug_arena *arena;
    const struct ug_code *code;
    struct ug_lifted *lifted;
    bool is_fixed_form, default_is_single;
    struct ug_strings single_kinds;   /* the names that stand for real(4) */
    struct ug_writer statement, as_c; /* the latest, and all before it */
    struct ug_place statement_place;
    bool is_continued;
};

static bool has_flag(const struct ug_code *code, const char *flags)
{
    UG_EACH (flag, code->flags)
        if (ug_listed(*flag, flags))
            return true;
    return false;
}

/* In lower case, without its comment and the insides of its strings. */
static char *code_of(const struct fortran *fortran, const char *line)
{
    char *code = ug_strdup(fortran->arena, line), quote = '\0';
    if (fortran->is_fixed_form && *line != '#') {
        if (*line && strchr("cCdD*!", *line))
            *code = '\0';
        memset(code, ' ', UG_MIN(strcspn(code, "\t!"), (size_t)FIXED_FORM_MARGIN));
    }
    for (char *at = code; *at; at++) {
        bool is_quote = *at == '"' || *at == '\'';
        if (quote || is_quote) {
            quote = !quote ? *at : quote == *at ? '\0' : quote;
            *at = ' ';
        } else if (*at == '!') {
            *at = '\0';
            break;
        }
        *at = (char)tolower((unsigned char)*at);
    }
    return code;
}

/* `sp = kind(1.0)`, and the other usual ways to name single precision. */
static void learn_kind(struct fortran *fortran, const char *name, const char *rest)
{
    static const char *const singles[] = {"=kind(1.0)",
                                          "=kind(0.0)",
                                          "=kind(1.)",
                                          "=kind(0.)",
                                          "=kind(1.0e0)",
                                          "=kind(0.0e0)",
                                          "=real32",
                                          "=>real32",
                                          "=c_float",
                                          "=selected_real_kind(6",
                                          "=selected_real_kind(p=6"};
    struct ug_writer packed = {fortran->arena};
    for (; *rest && packed.length < 32; rest++)
        ug_put_bytes(&packed, rest, *rest != ' ');
    const char *value = ug_written(&packed);
    bool is_single = strcmp(value, "=4") == 0 || ug_starts_with(value, "=4,");
    for (size_t k = 0; k < UG_COUNT(singles); k++)
        is_single |= ug_starts_with(value, singles[k]);
    if (is_single)
        UG_ADD(fortran->arena, &fortran->single_kinds, name);
}

static bool is_single_kind(const struct fortran *fortran, const char *kind)
{
    return ug_listed(kind, "4 real32 c_float") || ug_strings_have(fortran->single_kinds, kind);
}

/* number = digits [ "." [ digits ] ] [ ( "e" | "d" | "q" ) [ sign ] digits ] [ "_" kind ]
 * A kind from another file counts as double, which a float constant matches too. */
static const char *read_number(struct fortran *fortran, const char *start, struct ug_place place)
{
    const char *at = start + strspn(start, DIGITS);
    size_t letters = *at == '.' ? strspn(at + 1, "abcdefghijklmnopqrstuvwxyz") : 0;
    bool is_real = *at == '.' && !(letters && at[1 + letters] == '.'); /* not 1.eq.n */
    at += is_real ? 1 + strspn(at + 1, DIGITS) : 0;
    char *text = ug_strdup(fortran->arena, start), exponent = 'e';
    if (*at && strchr("edq", *at) &&
        isdigit((unsigned char)at[at[1] && strchr("+-", at[1]) ? 2 : 1])) {
        is_real = true;
        exponent = *at;
        text[at - start] = 'e';
        at += 2 + strspn(at + 2, DIGITS);
    }
    text[at - start] = '\0';
    bool is_single = exponent == 'e' && fortran->default_is_single;
    if (*at == '_') {
        const char *kind = ug_strndup(fortran->arena, at + 1, strspn(at + 1, NAME_LETTERS));
        is_single = is_single_kind(fortran, kind);
        at += 1 + strlen(kind);
    }
    while (!is_real && text[0] == '0' && text[1]) /* it would be octal */
        text++;
    text = ug_format(fortran->arena, "%s%s", text, is_real && is_single ? "f" : "");
    UG_PUSH(fortran->arena, fortran->lifted->literals, (struct ug_literal){text, place});
    ug_putf(&fortran->statement, " %s ", text);
    return at;
}

/* Adds the line to the statement, in the words that ug_list_folded reads. */
static void read_code(struct fortran *fortran, const char *at, struct ug_place place)
{
    struct ug_writer *out = &fortran->statement;
    while (*at) {
        size_t length = strspn(at + (*at == '.'), NAME_LETTERS);
        if (isdigit((unsigned char)at[*at == '.'])) {
            at = read_number(fortran, at, place);
        } else if (*at == '.') { /* an operator such as .gt., whose last dot starts no number */
            at += 1 + length + (length && at[1 + length] == '.');
            ug_put(out, "|");
        } else if (length) {
            const char *name = ug_strndup(fortran->arena, at, length);
            learn_kind(fortran, name, at += length);
            ug_put(out, strcmp(name, "dble") == 0 ? "double" : name);
        } else if (ug_starts_with(at, "**")) {
            at += 2;
            ug_put(out, UG_POWER);
        } else {
            ug_put_bytes(out, strchr("()+-*/=,: \t", *at) ? at : " ", 1);
            ug_put(out, *at++ == '/' ? " " : ""); /* lest it start a comment */
        }
    }
}

/* The C type of a declaration that starts with `type`, such as "real(dp), parameter". */
static const char *c_type(const struct fortran *fortran, const char *type)
{
    type += strspn(type, " \t");
    if (!ug_starts_with(type, "real"))
        return ug_starts_with(type, "integer") ? "int" : "double";
    type += strlen("real") + strspn(type + strlen("real"), " (*");
    if (ug_starts_with(type, "kind"))
        type += strlen("kind") + strspn(type + strlen("kind"), " =");
    const char *kind = ug_strndup(fortran->arena, type, strspn(type, NAME_LETTERS));
    return (*kind ? is_single_kind(fortran, kind) : fortran->default_is_single) ? "float"
                                                                                : "double";
}

static void end_statement(struct fortran *fortran)
{
    char *text = ug_strdup(fortran->arena, ug_written(&fortran->statement));
    char *names = strstr(text, "::"), *parameter = strstr(text, "parameter");
    struct ug_writer *out = &fortran->as_c;
    int open = 0;
    for (const char *at = text; *at && open >= 0; at++)
        open += (*at == '(') - (*at == ')');
    fortran->statement = (struct ug_writer){fortran->arena};
    if (open || !text[strspn(text, " \t")])
        return;
    ug_putf(out, "# %d ", fortran->statement_place.line);
    ug_put_quoted(out, fortran->statement_place.file);
    if (parameter && names > parameter) {
        ug_putf(out, "\nconst %s %s;\n", c_type(fortran, text), names + 2);
    } else if (parameter == text + strspn(text, " \t") && strchr(text, '(')) {
        *strrchr(text, ')') = '\0';
        ug_putf(out, "\nconst auto %s;\n", strchr(text, '(') + 1);
    } else {
        ug_putf(out, "\n%s;\n", text);
    }
}

static void read_line(struct fortran *fortran, const char *line, struct ug_place place)
{
    const char *code = code_of(fortran, line);
    if (!code[strspn(code, " \t\r")])
        return;
    bool continues = fortran->is_fixed_form && strspn(line, " ") == FIXED_FORM_MARGIN - 1 &&
                     line[FIXED_FORM_MARGIN - 1] != '0';
    if (!fortran->statement_place.file || (!continues && !fortran->is_continued)) {
        end_statement(fortran);
        fortran->statement_place = place;
    }
    read_code(fortran, code, place);
    const char *mark = strrchr(code, '&');
    fortran->is_continued = mark && !mark[1 + strspn(mark + 1, " \t\r")];
}

/* The file that a line includes, beside the including file or in a folder of -I; or NULL. */
static const char *included_by(const struct fortran *fortran, const char *line, const char *from)
{
    struct ug_arena *arena = fortran->arena;
    line += strspn(line, " \t#");
    if (strncasecmp(line, "include", strlen("include")) != 0)
        return NULL;
    line += strlen("include");
    line += strspn(line, " \t");
    if (!*line || !strchr("\"'", *line))
        return NULL;
    const char *name = ug_strndup(arena, line + 1, strcspn(line + 1, "\"'"));
    const char *path = ug_path_from(arena, ug_folder_of(arena, from), name);
    const struct ug_code *code = fortran->code;
    for (size_t k = 0; k < code->flags.count && access(path, R_OK) != 0; k++) {
        const char *flag = code->flags.items[k];
        if (!ug_starts_with(flag, "-I") || (!flag[2] && k + 1 == code->flags.count))
            continue;
        const char *folder = flag[2] ? flag + 2 : code->flags.items[k + 1];
        path = ug_path_from(arena, ug_path_from(arena, code->root, folder), name);
    }
    return access(path, R_OK) == 0 ? ug_resolved_path(arena, path) : NULL;
}

static bool read_file(struct fortran *fortran, const char *path, struct ug_error *err)
{
    struct ug_arena *arena = fortran->arena;
    struct ug_place place = {ug_portable_path(arena, fortran->code->root, path)};
    UG_EACH (known, fortran->lifted->user_files)
        if (strcmp(*known, place.file) == 0)
            return true;
    UG_PUSH(arena, fortran->lifted->user_files, place.file);
    char *rest = ug_file_read(arena, path, SOURCE_LIMIT, NULL, err);
    if (!rest)
        return false;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        const char *included = included_by(fortran, line, path);
        struct ug_error ignored;
        place.line++;
        if (included)
            read_file(fortran, included, &ignored);
        else
            read_line(fortran, line, place);
    }
    return true;
}

bool ug_list_fortran_numbers(struct ug_arena *arena, const struct ug_unit_source *source,
                             struct ug_lifted *lifted, struct ug_error *err)
{
    const struct ug_code *code = source->build->code;
    const char *suffix = strrchr(source->path, '.');
    bool is_old = suffix && ug_listed(suffix, ".f .for .ftn .fpp .f77 .F .FOR .FTN .FPP .F77");
    struct fortran fortran = {
        arena, code, lifted,
        .is_fixed_form =
            has_flag(code, "-ffixed-form") || (is_old && !has_flag(code, "-ffree-form")),
        .default_is_single = !has_flag(code, "-fdefault-real-8 -fdefault-real-10 -fdefault-real-16 "
                                             "-freal-4-real-8 -freal-4-real-10 -freal-4-real-16")};
    fortran.statement = fortran.as_c = (struct ug_writer){arena};
    if (!read_file(&fortran, code->files.items[0], err))
        return false;
    end_statement(&fortran);
    struct ug_tokens tokens;
    ug_tokenize(&tokens, arena, ug_written(&fortran.as_c), NULL);
    ug_list_folded(&tokens, lifted);
    return true;
}
