/* tests/ptx/opcodes.c: the table of opcodes, and its list in docs/support.md. */
#include <stdlib.h>

#include "base/file.h"
#include "reference/ptx/statement.h"
#include "tests/test.h"

static int rows_named(const char *name, bool on_floats)
{
    int count = 0;
    for (size_t k = 0; ug_opcodes[k]; k++)
        for (const struct ug_opcode *row = ug_opcodes[k]; row->name; row++)
            count += row->on_floats == on_floats && strcmp(row->name, name) == 0;
    return count;
}

TEST(no_row_hides_another)
{
    for (size_t k = 0; ug_opcodes[k]; k++)
        for (const struct ug_opcode *row = ug_opcodes[k]; row->name; row++)
            if (row->name[0] && rows_named(row->name, row->on_floats) != 1)
                fail_msg("%s has several rows", row->name);
}

/* Up to its first dot: the manual does not list each variant. */
static const char *stem_of(struct ug_arena *arena, const struct ug_opcode *row)
{
    return ug_format(arena, "`%.*s`", (int)strcspn(row->name, "."), row->name);
}

TEST(the_manual_lists_exactly_the_opcodes_of_the_table)
{
    struct ug_arena arena = {0};
    struct ug_error err;
    char *page =
        ug_file_read(&arena, ug_format(&arena, "%s/docs/support.md", getenv("ULPGATE_SOURCE")),
                     1 << 20, NULL, &err);
    assert_non_null(page);
    const char *section = strstr(page, "## PTX opcodes\n"), *known = "";
    assert_non_null(section);
    const char *start = strstr(section, "\n|");
    assert_non_null(start);
    const char *table = ug_strndup(&arena, start, strstr(start, "\n\n") - start);
    for (size_t k = 0; ug_opcodes[k]; k++)
        for (const struct ug_opcode *row = ug_opcodes[k]; row->name; row++) {
            if (row->name[0] && !strstr(table, stem_of(&arena, row)))
                fail_msg("docs/support.md lacks %s", stem_of(&arena, row));
            known = ug_format(&arena, "%s %s", known, stem_of(&arena, row));
        }
    for (const char *at = table; (at = strchr(at, '`'));) {
        const char *listed = ug_strndup(&arena, at, strcspn(at + 1, "`") + 2);
        if (!strstr(known, listed))
            fail_msg("docs/support.md lists %s, which has no row", listed);
        at += strlen(listed);
    }
    ug_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_row_hides_another),
        cmocka_unit_test(the_manual_lists_exactly_the_opcodes_of_the_table)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
