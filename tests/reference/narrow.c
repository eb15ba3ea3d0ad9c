/* tests/reference/narrow.c: hides the processor's vector units above x86-64-vLEVEL from the code
 * that chooses a function's clone, and prints the level that is left. Linked with --wrap, into a
 * test and into its guest. */
#include <stdio.h>

#include "reference/number/lanes.h"

#ifdef UG_HAS_WIDTHS
extern volatile unsigned features[3] __asm__("__cpu_features2");
int detect(void) __asm__("__real___cpu_indicator_init");
int detect_less(void) __asm__("__wrap___cpu_indicator_init");

__attribute__((noipa)) static int level(void)
{
    return __builtin_cpu_supports("x86-64-v4") ? 4 : __builtin_cpu_supports("x86-64-v3") ? 3 : 1;
}

/* libgcc does not publish which bit is which level, so each is tried. */
int detect_less(void)
{
    int status = detect();
    while (level() > LEVEL)
        for (unsigned bit = 0, before = level(); bit < 96 && level() == (int)before; bit++) {
            unsigned word = features[bit / 32];
            features[bit / 32] = word & ~(1U << bit % 32);
            if (level() == (int)before)
                features[bit / 32] = word;
        }
    return status;
}

__attribute__((constructor)) static void print_level(void)
{
    printf("level %d\n", level());
}
#endif
