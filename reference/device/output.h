/* reference/device/output.h: printf in kernels. */
#pragma once
#include <pthread.h>
#include <stdio.h>

#include "reference/exec/externs.h"

/* Zero-initialise to start. */
struct ug_kernel_output {
    FILE *stream; /* NULL if what is printed goes nowhere */
    /* Of each number, counted from 1 among the arguments. May be NULL. */
    void (*hears_number)(const struct ug_call *call, const char *format, int argument,
                         enum ug_type type, struct ug_cell value);
    pthread_mutex_t lock;
    struct ug_arena arena;
    UG_LIST(struct ug_printed) pieces; /* of the present launch */
    size_t bytes;
};

struct ug_library ug_output_library(struct ug_kernel_output *output);
/* Block by block, so that the text does not depend on how many threads ran the launch. */
void ug_print_output(struct ug_kernel_output *output);
