/* A line that a test expects to be blamed ends with its name in brackets. */
#include <assert.h>
#include <stdlib.h>

enum {
    SOUND,
    PAST_BUFFER,
    PAST_BLOCK,
    UNWRITTEN_BLOCK,
    UNWRITTEN_BYTE,
    ENDLESS,
    ASSERTS,
    ABORTS,
    CRASHES
};

void original(int fault, float *y, int *k, const float *x, float by, int n)
{
    float *scaled = malloc(n * sizeof *scaled);
    for (int i = fault == UNWRITTEN_BLOCK; i < n; i++)
        scaled[i] = by * x[i + (fault == PAST_BUFFER)]; // [buffer]
    for (int i = 0; i < n; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): that is the fault
        y[i] = scaled[i + (fault == PAST_BLOCK)]; // [block]
        k[i] = 3 * i;
    }
    char *flags = malloc(4);
    flags[0] = flags[2] = 0;
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Branch): that is the fault
    if (flags[fault == UNWRITTEN_BYTE]) // [byte]
        k[0] = 1;
    for (int left = n + (fault == ENDLESS); left != 0; left -= 2) // [endless]
        flags[0] = 0;
    assert(fault != ASSERTS); // [asserts]
    if (fault == ABORTS)
        abort(); // [aborts]
    if (fault == CRASHES)
        ((volatile char *)"constant")[n % 2] = 0; // [crashes]
    free(flags);
    free(scaled);
}
