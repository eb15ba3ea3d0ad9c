#include "tests/thresholds/scaled.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_THRESHOLDS = 256 };

double threshold_factor(int number)
{
    static _Atomic double factors[MOST_THRESHOLDS];
    assert(number < MOST_THRESHOLDS);
    if (factors[number] > 0)
        return factors[number];
    char *list = getenv("ULPGATE_FACTORS"), *path = getenv("ULPGATE_CONSULTED");
    double factor = 1;
    for (int n = 0; list && n <= number; n++)
        factor = strtod(list, &list);
    FILE *log = path ? fopen(path, "ae") : NULL;
    if (log) {
        fprintf(log, "%d\n", number);
        fclose(log);
    }
    factors[number] = factor;
    return factor;
}
