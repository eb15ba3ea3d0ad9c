/* Whatever a search pins, a buffer holds only what its fill could have given. */
#include <math.h>

#include "harness/search/palette.h"
#include "tests/folder.h"

static const char yaml[] =
    "params: {n: 40}\nbuffers:\n"
    "  a: {type: float, count: n, fill: \"uniform(0.1, 0.3)\"}\n"
    "  b: {type: half, count: n, fill: \"uniform(1, -1)\"}\n"
    "  c: {type: double, count: n, fill: \"normal(5, 2)\"}\n"
    "  d: {type: int, count: n, fill: \"randint(-3, i + 1)\"}\n"
    "  e: {type: int, count: n, fill: \"7 * uniform(0, 1) + 1\"}\n"
    "  f: {type: float, count: n, fill: \"i % 2 ? loguniform(1e-3, 10) : -uniform(2, 3)\"}\n"
    "port: {source: port.cu, run: ;}\ncheck: {a: {}}\n";

static bool is_allowed(const char *name, size_t i, double value)
{
    switch (*name) {
    case 'a':
        return value >= 0.1 && value < 0.3;
    case 'b':
        return value > -1 && value <= 1;
    case 'c':
        return value >= -7 && value <= 17;
    case 'd':
        return value >= -3 && value <= (double)i;
    case 'e':
        return value >= 1 && value <= 7;
    default:
        return i % 2 ? value >= 1e-3 && value < 10 : value > -3 && value <= -2;
    }
}

static void open_space(struct folder *folder, struct ug_space *space)
{
    struct ug_error err;
    put_text(folder, "port.cu", "");
    assert_true(ug_space_open(space,
                              ug_case_open(&folder->arena, put_text(folder, "case.yaml", yaml)),
                              &(struct ug_case_choice){0}, &err));
    UG_PUSH(&space->arena, space->literals, 0.25);
    UG_PUSH(&space->arena, space->literals, 3);
}

static struct ug_point any_point(struct ug_arena *arena, const struct ug_space *space, int turn,
                                 bool is_wild)
{
    struct ug_dice dice = ug_dice_for(1, "test", turn);
    struct ug_point point = ug_point_bare(arena, space, &space->origin);
    UG_EACH (drawn, space->own.drawn)
        for (size_t i = 0; i < (*drawn)->count; i++)
            ug_point_pins(arena, &point, *drawn)[i] =
                is_wild ? ug_between(&dice, -30, 30)
                        : ug_special_value(&dice, space, *drawn, i, ug_below(&dice, UG_HUE_COUNT));
    return point;
}

TEST(pins_come_again_at_their_period_and_keep_their_own_values)
{
    struct ug_arena arena = {0};
    struct ug_pins pins = {"a", 0, 4, (double[]){NAN, 7, NAN, 8}};
    const double *values = ug_repeat_pins(&arena, &(struct ug_steering){&pins, 1}, 5).items->values;
    for (size_t i = 0; i < 1000; i++)
        assert_true(i % 5 == 1 ? values[i] == 7 : i % 5 == 3 ? values[i] == 8 : isnan(values[i]));
    ug_arena_free(&arena);
}

TEST(no_pin_leaves_the_support_of_its_draw)
{
    struct folder *folder = *state;
    struct ug_space space;
    open_space(folder, &space);
    assert_int_equal(space.own.drawn.count, 7);
    for (int turn = 0; turn < 50; turn++) {
        struct ug_point point = any_point(&folder->arena, &space, turn, turn % 2);
        struct ug_case loaded;
        assert_true(ug_load_point(&space, &point, &loaded));
        UG_EACH (drawn, loaded.drawn)
            for (size_t i = 0; i < (*drawn)->count; i++)
                if (!is_allowed((*drawn)->name, i, ug_input_at(&loaded, *drawn, i)))
                    fail_msg("%s[%zu] is %.17g", (*drawn)->name, i,
                             ug_input_at(&loaded, *drawn, i));
        ug_arena_free(&loaded.arena);
    }
    ug_space_close(&space);
}

static void assert_same_buffers(const struct ug_case *a, const struct ug_case *b)
{
    for (size_t k = 0; k < a->jobs[UG_PORT].buffers.count; k++) {
        const struct ug_buffer *buffer = &a->jobs[UG_PORT].buffers.items[k];
        assert_memory_equal(buffer->bytes, b->jobs[UG_PORT].buffers.items[k].bytes,
                            buffer->count * buffer->element_size);
    }
}

TEST(with_no_pins_the_buffers_are_the_cases_own)
{
    struct ug_space space;
    struct ug_case plain;
    struct ug_error err;
    open_space(*state, &space);
    assert_true(ug_case_evaluate(&plain, space.file, &(struct ug_case_choice){0}, &err));
    assert_same_buffers(&plain, &space.own);
    ug_arena_free(&plain.arena);
    ug_space_close(&space);
}

TEST(a_witness_gives_back_its_buffers_bit_for_bit)
{
    struct folder *folder = *state;
    struct ug_arena *arena = &folder->arena;
    struct ug_space space;
    open_space(folder, &space);
    for (int turn = 0; turn < 10; turn++) {
        struct ug_point point = any_point(arena, &space, turn, false);
        struct ug_witness written = ug_witness_of(arena, &space, &point), read;
        struct ug_case wanted, got;
        struct ug_error err;
        assert_true(ug_witness_read(
            arena, put_text(folder, "w.yaml", ug_witness_text(arena, &written)), &read, &err));
        struct ug_case_choice choice = ug_witness_choice(arena, &read, (struct ug_case_choice){0});
        assert_true(ug_load_point(&space, &point, &wanted));
        assert_true(ug_case_evaluate(&got, space.file, &choice, &err));
        assert_true(ug_witness_fits(&read, &got, &err));
        assert_same_buffers(&wanted, &got);
        ug_arena_free(&wanted.arena);
        ug_arena_free(&got.arena);
    }
    ug_space_close(&space);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pins_come_again_at_their_period_and_keep_their_own_values),
        cmocka_unit_test(no_pin_leaves_the_support_of_its_draw),
        cmocka_unit_test(with_no_pins_the_buffers_are_the_cases_own),
        cmocka_unit_test(a_witness_gives_back_its_buffers_bit_for_bit),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
