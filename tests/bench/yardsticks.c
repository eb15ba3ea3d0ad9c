#include "tests/bench/yardsticks.h"

#include <math.h>
#include <time.h>

#include "reference/number/function.h"

enum { BATCH = 256 };

double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void load_workload(struct ug_case *loaded, const struct workload *workload, bool enlarged)
{
    struct ug_error err;
    const char *settings[UG_COUNT(workload->settings)];
    struct ug_case_choice choice = {settings};
    for (size_t k = 0; k < UG_COUNT(settings) && workload->settings[k]; k++)
        settings[choice.setting_count++] =
            enlarged && !k ? workload->ten_times : workload->settings[k];
    require(ug_case_load(loaded, workload->folder, &choice, &err), &err);
}

double time_limit(const struct ug_case *loaded, void (*work)(const struct ug_job *, void *const *))
{
    const struct ug_job *job = &loaded->jobs[UG_ORIGINAL];
    double best = INFINITY;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        struct ug_arena arena = {0};
        void **buffers = UG_NEW(&arena, void *, job->buffers.count);
        for (size_t k = 0; k < job->buffers.count; k++) {
            const struct ug_buffer *buffer = &job->buffers.items[k];
            size_t size = buffer->count * buffer->element_size;
            buffers[k] =
                buffer->bytes ? ug_copy(&arena, buffer->bytes, size) : ug_alloc(&arena, size);
        }
        double start = cpu_seconds();
        work(job, buffers);
        best = fmin(best, cpu_seconds() - start);
        ug_arena_free(&arena);
    }
    return best;
}

static double time_batch(const struct ug_tape *tape, size_t first, mpfr_t operands[BATCH][3],
                         mpfr_ptr result)
{
    size_t count = UG_MIN(BATCH, tape->count - first);
    const struct ug_node *nodes = &tape->nodes[first];
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < 3 && nodes[i].kind == UG_NODE_OPERATION; k++) {
            const struct ug_node *operand = &tape->nodes[nodes[i].operands[k]];
            mpfr_set_d(operands[i][k], operand->value, MPFR_RNDN);
            /* A computed value has digits all the way down, which MPFR's time depends on. */
            if (operand->value != trunc(2 * operand->value) / 2)
                mpfr_nextabove(operands[i][k]);
        }
    double start = cpu_seconds();
    for (size_t i = 0; i < count; i++)
        if (nodes[i].kind == UG_NODE_OPERATION)
            ug_function_exact(nodes[i].fn, result,
                              (mpfr_srcptr[3]){operands[i][0], operands[i][1], operands[i][2]});
    double end = cpu_seconds();
    return end - start - (cpu_seconds() - end);
}

double time_tape(const struct ug_tape *tape)
{
    mpfr_t operands[BATCH][3], result;
    mpfr_init2(result, PRECISION);
    for (size_t i = 0; i < BATCH; i++)
        mpfr_inits2(PRECISION, operands[i][0], operands[i][1], operands[i][2], NULL);
    double total = 0;
    for (size_t first = 0; first < tape->count; first += BATCH)
        total += time_batch(tape, first, operands, result);
    for (size_t i = 0; i < BATCH; i++)
        mpfr_clears(operands[i][0], operands[i][1], operands[i][2], NULL);
    mpfr_clear(result);
    return total;
}
