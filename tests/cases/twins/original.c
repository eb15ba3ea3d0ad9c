/* A line that a test expects to be blamed ends with its name in brackets. */
#include <stdlib.h>

enum { SOUND, PAST_BUFFER, PAST_BLOCK, UNWRITTEN_BLOCK };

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
    free(scaled);
}
