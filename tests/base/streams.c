/* tests/base/streams.c: large arrays, through a file on a disk and through one in memory. */
#include <sys/stat.h>
#include <unistd.h>

#include "base/shared.h"
#include "base/stream.h"
#include "tests/folder.h"

enum { LARGE = UG_WORTH_SHARING };

struct parcel {
    const char *before, *after;
    const unsigned char *bytes;
};

static void walk(struct ug_stream *stream, void *root)
{
    struct parcel *parcel = root;
    ug_transfer_text(stream, &parcel->before);
    parcel->bytes = ug_transfer_shared(stream, parcel->bytes, LARGE, 1);
    ug_transfer_text(stream, &parcel->after);
}

/* Returns the size of the file. */
static off_t send_through(struct ug_arena *arena, const char *path, unsigned char *bytes)
{
    struct ug_error err;
    struct parcel sent = {"before", "after", bytes}, got;
    struct stat info;
    for (size_t k = 0; k < LARGE; k++)
        bytes[k] = (unsigned char)(k % 251 + 1);
    assert_true(ug_stream_write(path, &sent, sizeof sent, walk, &err));
    assert_true(ug_stream_read(arena, path, &got, sizeof got, walk));
    assert_string_equal(got.before, "before");
    assert_string_equal(got.after, "after");
    assert_memory_equal(got.bytes, bytes, LARGE);
    assert_int_equal(got.bytes[LARGE], 0);
    *(unsigned char *)got.bytes = 0;
    assert_int_equal(*bytes, 1);
    assert_int_equal(stat(path, &info), 0);
    return info.st_size;
}

TEST(a_large_array_comes_back_as_a_copy_from_either_file)
{
    struct ug_arena arena = {0};
    const char *paths[] = {path_in(*state, "parcel"), ug_memory_file(&arena)};
    for (size_t k = 0; k < UG_COUNT(paths); k++)
        assert_true(send_through(&arena, paths[k], ug_alloc(&arena, LARGE)) > LARGE);
    ug_arena_free(&arena);
}

TEST(shared_bytes_are_not_written_and_end_with_their_arena)
{
    struct ug_arena arena = {0};
    unsigned char *bytes = ug_alloc_shared(&arena, LARGE);
    const char *path =
        ug_strdup(&((struct folder *)*state)->arena, ug_path_of_shared(bytes, LARGE));
    assert_true(send_through(&arena, path_in(*state, "parcel"), bytes) < 200);
    assert_null(ug_path_of_shared(bytes + 1, LARGE));
    assert_int_equal(access(path, F_OK), 0);
    ug_arena_free(&arena);
    assert_null(ug_path_of_shared(bytes, LARGE));
    assert_int_equal(access(path, F_OK), -1);
}

TEST(a_file_that_is_cut_short_is_refused)
{
    struct ug_arena arena = {0};
    const char *path = ug_memory_file(&arena);
    off_t size = send_through(&arena, path, ug_alloc(&arena, LARGE));
    const off_t cuts[] = {size - 1, size - UG_SHARED_MARGIN, LARGE, 100, 0};
    for (size_t k = 0; k < UG_COUNT(cuts); k++) {
        assert_int_equal(truncate(path, cuts[k]), 0);
        assert_false(
            ug_stream_read(&arena, path, &(struct parcel){0}, sizeof(struct parcel), walk));
    }
    ug_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_array_comes_back_as_a_copy_from_either_file),
        cmocka_unit_test(shared_bytes_are_not_written_and_end_with_their_arena),
        cmocka_unit_test(a_file_that_is_cut_short_is_refused),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
