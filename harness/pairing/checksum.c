#include "harness/pairing/checksum.h"

#include <math.h>
#include <stdlib.h>

#include "base/file.h"

/* Shorter numbers stand in a source for too many other reasons. */
enum { SHORTEST = 10000, NEAR_LINES = 24, LONGEST_SOURCE = 1 << 26 };

static const char name_letters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

static bool has_choice(const struct ug_plan *plan)
{
    const struct ug_whole_program *program = plan->venue->program;
    UG_EACH (flag, program->sides[UG_PORT].code.flags)
        if (ug_starts_with(*flag, "-D"))
            return true;
    return program->arguments.count || plan->twins[UG_PORT].checked.account.read_input_early;
}

static const char *find_number(const char *at, double number)
{
    for (char *end; *(at += strcspn(at, "0123456789")); at = end)
        if ((double)strtoull(at, &end, 0) == number)
            return at;
    return NULL;
}

/* What the line gives the number at `at` to; NULL if nothing. */
static const char *name_before(struct ug_arena *arena, const char *line, const char *at)
{
    while (at > line && strchr(" \t=(-", at[-1]))
        at--;
    const char *end = at;
    while (at > line && strchr(name_letters, at[-1]))
        at--;
    return at < end ? ug_strndup(arena, at, (size_t)(end - at)) : NULL;
}

static bool mentions(const char *text, const char *name)
{
    for (size_t length; *(text += strcspn(text, name_letters)); text += length)
        if ((length = strspn(text, name_letters)) == strlen(name) && !strncmp(text, name, length))
            return true;
    return false;
}

static bool uses(const char *line, const char *name)
{
    return mentions(line, name) && !strstr(line, "print") && !strstr(line, "==") &&
           !strstr(line, "!=");
}

/* It is so if it is spelt out above the test. But one that is given a name, as a constant or well
 * before, and has another use is a size: that holds for any input. */
bool ug_may_be_for_other_input(struct ug_plan *plan, struct ug_place test, double number)
{
    struct ug_error ignored;
    if (!test.file || fabs(number) < SHORTEST || !has_choice(plan))
        return false;
    char *rest = ug_file_read(&plan->arena, test.file, LONGEST_SOURCE, NULL, &ignored);
    const char *unused = NULL;
    for (int line = 1; rest && line <= test.line; line++) {
        const char *text = strsep(&rest, "\n"), *at = find_number(text, fabs(number));
        bool may_be_size =
            line + NEAR_LINES < test.line || strstr(text, "#define") || strstr(text, "const");
        if (at && !(may_be_size && (unused = name_before(&plan->arena, text, at))))
            return true;
        if (!at && unused && line < test.line && uses(text, unused))
            unused = NULL;
    }
    return unused;
}

bool ug_is_called_checksum(struct ug_plan *plan, struct ug_place test)
{
    static const char *const words[] = {"checksum", "check_sum", "chksum", "hash", "crc", "digest"};
    struct ug_error ignored;
    char *rest = ug_file_read(&plan->arena, test.file, LONGEST_SOURCE, NULL, &ignored);
    const char *text = "";
    for (int line = 1; rest && line <= test.line; line++)
        text = strsep(&rest, "\n");
    for (size_t k = 0; k < UG_COUNT(words); k++)
        if (strcasestr(text, words[k]))
            return true;
    return false;
}
