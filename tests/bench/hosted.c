/* tests/bench/hosted.c: the program whose twin host.c times. It reads a workload's number, params
 * and buffers, and prints the nanoseconds that the original takes on them. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>

#include "tests/bench/workloads.h"

enum { MOST = 16 };

/* In a twin, libc's clocks do not tell the time. */
static long cpu_nanoseconds(void)
{
    struct timespec now = {0};
    long call = SYS_clock_gettime;
    __asm__ volatile("syscall"
                     : "+a"(call)
                     : "D"(CLOCK_THREAD_CPUTIME_ID), "S"(&now)
                     : "rcx", "r11", "memory");
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static size_t read_word(void)
{
    size_t word;
    if (fread(&word, sizeof word, 1, stdin) != 1)
        exit(EXIT_FAILURE);
    return word;
}

int main(void)
{
    static struct ug_param params[MOST];
    static struct ug_buffer shapes[MOST];
    static void *buffers[MOST];
    const struct workload *workload = &workloads[read_word()];
    struct ug_job job = {.params = {params, read_word()}};
    for (size_t k = 0; k < job.params.count; k++)
        params[k].bits = read_word();
    job.buffers.items = shapes;
    job.buffers.count = read_word();
    for (size_t k = 0; k < job.buffers.count; k++) {
        shapes[k].count = read_word();
        size_t size = read_word(), filled = read_word();
        if (!(buffers[k] = calloc(shapes[k].count, size)) ||
            fread(buffers[k], size, filled, stdin) != filled)
            return EXIT_FAILURE;
    }
    long start = cpu_nanoseconds();
    workload->native(&job, buffers);
    printf("%ld\n", cpu_nanoseconds() - start);
    return EXIT_SUCCESS;
}
