/* tests/strict/clocks.c: the shared tries against plain vector clocks. */
#include <stdlib.h>

#include "reference/observe/clock.h"
#include "tests/test.h"

enum { DEPTH = 9, THREADS = 1 << DEPTH, BLOCK_BITS = 7, CLOCKS = 6 };

TEST(any_sequence_of_operations_gives_what_arrays_give)
{
    static uint32_t plain[CLOCKS][THREADS];
    struct ug_clocks clocks = {.depth = DEPTH};
    ug_clock tries[CLOCKS] = {0};
    unsigned short seed[3] = {1, 2, 3};
    for (uint32_t step = 1; step < 4000; step++) {
        uint32_t to = nrand48(seed) % CLOCKS, from = nrand48(seed) % CLOCKS,
                 kind = nrand48(seed) % 8;
        unsigned bits = kind == 3 ? BLOCK_BITS : 5;
        uint32_t first = nrand48(seed) % THREADS >> bits << bits, time = nrand48(seed) % step;
        uint32_t mask = kind <= 4   ? UINT32_MAX
                        : kind == 5 ? 1U << step % 32
                                    : (uint32_t)jrand48(seed);
        if (kind == 0)
            ug_clock_set(&clocks, &tries[to], step % 3 ? 0 : tries[from]);
        else if (kind <= 2)
            ug_clock_join(&clocks, &tries[to], tries[from]);
        else
            ug_clock_raise(&clocks, &tries[to], first, bits, mask, time);
        for (uint32_t thread = 0; thread < THREADS; thread++) {
            uint32_t *own = &plain[to][thread], other = plain[from][thread];
            if (kind == 0)
                *own = step % 3 ? 0 : other;
            else if (kind <= 2)
                *own = UG_MAX(*own, other);
            else if (thread >> bits == first >> bits && (mask >> thread % 32 & 1))
                *own = UG_MAX(*own, time);
            assert_int_equal(ug_clock_time(&clocks, tries[to], thread), *own);
            assert_int_equal(ug_clock_time(&clocks, tries[from], thread), plain[from][thread]);
        }
    }
    /* Nodes that nothing holds are used again, so there are never more than the clocks could fill.
     */
    assert_true(clocks.count <= (CLOCKS + 1) * 2 * THREADS);
    ug_clocks_free(&clocks);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_sequence_of_operations_gives_what_arrays_give)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
