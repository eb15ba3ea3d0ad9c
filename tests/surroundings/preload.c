/* Surrounds a program as the environment says, with no other part of the guest. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "reference/guest/surroundings.h"

static void refuse(const char *what)
{
    printf("refused: the program %s\n", what);
    fflush(stdout);
    _exit(0);
}

static unsigned number(const char *variable)
{
    const char *text = getenv(variable);
    return text ? strtoul(text, NULL, 10) : 1;
}

__attribute__((constructor)) static void begin(void)
{
    ug_surround(
        &(struct ug_surroundings){getenv("OVERLAY"), number("SEED"), number("PACE"), refuse});
}

/* For the programs, which declare it weak. */
__attribute__((visibility("default"))) const struct {
    void (*step_outside)(void), (*step_inside)(void);
    uint64_t (*clock_event)(void);
} surroundings = {ug_step_outside, ug_step_inside, ug_clock_event};
