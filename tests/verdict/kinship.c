/* tests/verdict/kinship.c: what counts as a program's CPU version, on hand-made dataflows. */
#include "harness/pairing/kinship.h"
#include "reference/number/function.h"
#include "tests/verdict/story.h"

enum { INPUTS = 16, ON_DEVICE = 0, ON_HOST = 1 };

struct sum {
    int additions, inputs; /* it goes round the first few inputs */
};

static uint32_t add_up(struct ug_tape *tape, struct sum sum, uint32_t id)
{
    uint32_t last = 1;
    for (int k = 1; k <= sum.additions; k++) {
        uint32_t term = 1 + k % sum.inputs;
        tape->nodes[tape->count] =
            (struct ug_node){tape->nodes[last].value + tape->nodes[term].value,
                             {last, term},
                             .id = id,
                             .kind = UG_NODE_OPERATION,
                             UG_FN_ADD};
        last = (uint32_t)tape->count++;
    }
    return last;
}

static bool is_version(struct sum on_device, struct sum on_host)
{
    struct ug_node nodes[4 * INPUTS] = {0};
    struct ug_tape tape = {nodes, 1};
    for (; tape.count <= INPUTS; tape.count++)
        nodes[tape.count] = (struct ug_node){1 + 1 / (tape.count + 9.5), .kind = UG_NODE_GIVEN};
    struct ug_datum ours = {.node = add_up(&tape, on_device, ON_DEVICE)};
    struct ug_datum theirs = {.node = add_up(&tape, on_host, ON_HOST)};
    struct ug_account account = {.run.tape = &tape, .device_operations = ON_HOST};
    return ug_is_cpu_version(&account, &(struct ug_reading){.values = {{&ours, 1}, {&theirs, 1}}});
}

TEST(a_cpu_version_uses_a_quarter_of_the_kernels_inputs)
{
    assert_true(is_version((struct sum){15, 16}, (struct sum){15, 4}));
    assert_false(is_version((struct sum){15, 16}, (struct sum){15, 3}));
}

TEST(a_cpu_version_does_the_square_root_of_the_kernels_work)
{
    assert_true(is_version((struct sum){15, 4}, (struct sum){3, 4}));
    assert_false(is_version((struct sum){15, 4}, (struct sum){2, 4}));
}

TEST(a_gap_far_below_a_doubles_last_bit_is_still_seen)
{
    struct ug_datum one = {ug_double_bits(1)};
    assert_true(ug_differ_faintly(&one, &(struct ug_datum){one.bits, 0x1.8p-80}, 1));
    assert_false(ug_differ_faintly(&one, &(struct ug_datum){one.bits, 0x1.8p-81}, 1));
}

int test_kinship(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cpu_version_uses_a_quarter_of_the_kernels_inputs),
        cmocka_unit_test(a_cpu_version_does_the_square_root_of_the_kernels_work),
        cmocka_unit_test(a_gap_far_below_a_doubles_last_bit_is_still_seen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
