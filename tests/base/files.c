#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tests/folder.h"

static void write_text(FILE *out, const void *text)
{
    fputs(text, out);
}

static const char *contents(struct folder *folder, const char *path)
{
    struct ug_error err;
    const char *text = ug_file_read(&folder->arena, path, 100, NULL, &err);
    assert_non_null(text);
    return text;
}

TEST(a_write_that_runs_out_of_room_leaves_the_old_file_and_nothing_else)
{
    const char *path = put_text(*state, "kept", "old");
    struct rlimit usual;
    struct ug_error err;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
    bool written = ug_file_write(path, write_text, "more than four bytes", &err);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(written);
    assert_says(&err, "cannot write: File too large");
    assert_string_equal(contents(*state, path), "old");
    glob_t found;
    assert_int_equal(glob(path_in(*state, "kept?*"), 0, NULL, &found), GLOB_NOMATCH);
    globfree(&found);
}

TEST(a_write_goes_through_a_link)
{
    const char *target = put_text(*state, "target", "old"), *link = path_in(*state, "link");
    struct ug_error err;
    assert_int_equal(symlink(target, link), 0);
    assert_true(ug_file_write(link, write_text, "new", &err));
    assert_string_equal(contents(*state, target), "new");
}

TEST(a_read_refuses_what_is_too_large_missing_or_not_a_file)
{
    struct folder *folder = *state;
    struct ug_error err;
    assert_null(ug_file_read(&folder->arena, put_text(folder, "five", "12345"), 4, NULL, &err));
    assert_int_equal(err.cause, UG_CAUSE_LIMIT);
    assert_null(ug_file_read(&folder->arena, path_in(folder, "none"), 4, NULL, &err));
    assert_says(&err, "No such file");
    assert_null(ug_file_read(&folder->arena, folder->path, 4, NULL, &err));
    assert_says(&err, "not a regular file");
}

TEST(folders_are_made_to_any_depth_but_not_over_a_file)
{
    struct ug_error err;
    assert_true(ug_make_folders(path_in(*state, "a/b//c"), &err));
    assert_true(ug_make_folders(path_in(*state, "a/b"), &err));
    assert_false(ug_make_folders(put_text(*state, "a/b/c/file", ""), &err));
    assert_says(&err, "Not a directory");
}

TEST(a_canonical_path_follows_links_that_lead_nowhere)
{
    struct folder *folder = *state;
    const char *target = ug_canonical_path(&folder->arena, path_in(folder, "far/target"));
    assert_int_equal(symlink("far/away", path_in(folder, "ahead")), 0);
    assert_int_equal(symlink("round", path_in(folder, "round")), 0);
    assert_string_equal(ug_canonical_path(&folder->arena, path_in(folder, "./ahead//../target")),
                        target);
    assert_string_equal(basename(ug_canonical_path(&folder->arena, path_in(folder, "round"))),
                        "round");
    assert_string_equal(ug_canonical_path(&folder->arena, "/../absent/.."), "/");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_canonical_path_follows_links_that_lead_nowhere),
        cmocka_unit_test(a_write_that_runs_out_of_room_leaves_the_old_file_and_nothing_else),
        cmocka_unit_test(a_write_goes_through_a_link),
        cmocka_unit_test(a_read_refuses_what_is_too_large_missing_or_not_a_file),
        cmocka_unit_test(folders_are_made_to_any_depth_but_not_over_a_file),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
