#include <mpi.h>
#include <sched.h>
#include <unistd.h>

#include "gpu/gpu.h"
#include "harness/cli/console.h"
#include "harness/cli/ranks.h"
#include "reports/escape.h"

/* A follower sends its last result, or nothing the first time, and gets a task's index or STOP. */
enum { TAG = 1, STOP = -1, IDLE_MICROSECONDS = 20000, MAX_GPUS = 64 };

struct ug_ranks {
    int rank, size, jobs;
    int active; /* followers that have not been told to stop */
    struct ug_pool *pool;
    const struct ug_task **handed; /* by rank */
};

/* The ranks of one host take its GPUs in turn. */
static int gpu_for(struct ug_arena *arena, int local_rank)
{
    struct ug_toolchain tools;
    struct ug_device device;
    struct ug_error err;
    int count = 0;
    if (!ug_toolchain_find(arena, &tools, &err))
        return 0;
    while (count <= local_rank && count < MAX_GPUS &&
           ug_device_find(arena, &tools, count, &device, &err))
        count++;
    return count ? local_rank % count : 0;
}

bool ug_ranks_join(struct ug_options *options, struct ug_ranks **ranks)
{
    struct ug_ranks *self = *ranks = UG_NEW(&options->arena, struct ug_ranks, 1);
    MPI_Comm host;
    int local_rank, local_size;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &self->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &self->size);
    if (self->size == 1) {
        MPI_Finalize();
        return !ug_complain("MPI sees no other rank; start several, and give srun --mpi=pmix");
    }
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_rank(host, &local_rank);
    MPI_Comm_size(host, &local_size);
    MPI_Comm_free(&host);

    if (!options->names_gpu && options->model.options.device != UG_DEVICE_EMULATED)
        options->model.options.gpu_index = gpu_for(&options->arena, local_rank);
    int share = UG_MAX(1, (int)sysconf(_SC_NPROCESSORS_ONLN) / local_size);
    self->jobs = UG_MIN(options->jobs, share);
    self->active = self->size - 1;
    self->handed = UG_NEW(&options->arena, const struct ug_task *, self->size);
    return true;
}

/* MPI's own waits spin, and would take a core from the checks. */
static bool await(int source, MPI_Status *status)
{
    for (int arrived = 0; !ug_interrupted(); usleep(IDLE_MICROSECONDS)) {
        MPI_Iprobe(source, TAG, MPI_COMM_WORLD, &arrived, status);
        if (arrived)
            return true;
    }
    return false;
}

static void follow(struct ug_ranks *ranks, const struct ug_tasks *tasks)
{
    struct ug_arena arena = {0};
    for (const char *answer = ""; answer;) {
        long index = STOP;
        MPI_Status status;
        MPI_Send(answer, (int)strlen(answer), MPI_CHAR, 0, TAG, MPI_COMM_WORLD);
        ug_arena_free(&arena);
        if (await(0, &status))
            MPI_Recv(&index, 1, MPI_LONG, 0, TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        struct ug_results results = {0};
        answer = NULL;
        if (index != STOP && ug_pool_collect(&arena, &(struct ug_tasks){&tasks->items[index], 1},
                                             ranks->jobs, &results))
            answer = ug_result_pack(&arena, results.items);
        ug_results_free(&results);
    }
    ug_arena_free(&arena);
}

/* Takes one follower's result, and hands it the next task. */
static void serve(struct ug_ranks *ranks, const MPI_Status *status)
{
    struct ug_arena arena = {0};
    int size, rank = status->MPI_SOURCE;
    MPI_Get_count(status, MPI_CHAR, &size);
    char *answer = ug_alloc(&arena, size);
    MPI_Recv(answer, size, MPI_CHAR, rank, TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    const struct ug_task *task = ranks->handed[rank];
    if (task) {
        struct ug_result result;
        if (!ug_result_unpack(answer, size, &result))
            ug_task_fail(task, UG_CAUSE_INTERNAL, "another rank's result cannot be read", &result);
        ug_pool_deliver(ranks->pool, task, &result);
    }
    task = ranks->handed[rank] = ranks->pool ? ug_pool_next(ranks->pool) : NULL;
    long index = task ? task - ranks->pool->tasks->items : STOP;
    ranks->active -= !task;
    MPI_Send(&index, 1, MPI_LONG, rank, TAG, MPI_COMM_WORLD);
    ug_arena_free(&arena);
}

static void serve_waiting(void *context)
{
    MPI_Status status;
    int arrived = 0;
    while (MPI_Iprobe(MPI_ANY_SOURCE, TAG, MPI_COMM_WORLD, &arrived, &status) == MPI_SUCCESS &&
           arrived)
        serve(context, &status);
}

static void serve_all(struct ug_ranks *ranks)
{
    MPI_Status status;
    while (ranks->active && await(MPI_ANY_SOURCE, &status))
        serve(ranks, &status);
}

void ug_ranks_lead(struct ug_ranks *ranks, struct ug_pool *pool)
{
    pool->jobs = ranks->jobs;
    pool->most = 1;
    pool->silent = true;
    pool->tick = serve_waiting;
    pool->tick_context = ranks;
    ranks->pool = pool;
    ug_pool_run(pool);
    serve_all(ranks);
    ranks->pool = NULL;
}

bool ug_ranks_divide(struct ug_ranks *ranks, const struct ug_tasks *tasks)
{
    struct ug_arena arena = {0};
    struct ug_capture capture;
    FILE *out = ug_capture_begin(&capture);
    UG_EACH (task, *tasks)
        fprintf(out, "%s %zu\n", task->path, task->choice.variant);
    char *own = ug_capture_end(&arena, &capture);
    int length = (int)capture.size;
    MPI_Bcast(&length, 1, MPI_INT, 0, MPI_COMM_WORLD);
    char *leaders = ranks->rank ? ug_alloc(&arena, length + 1) : own;
    MPI_Bcast(leaders, length, MPI_CHAR, 0, MPI_COMM_WORLD);
    int agree = !strcmp(own, leaders);
    ug_arena_free(&arena);
    MPI_Allreduce(MPI_IN_PLACE, &agree, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    if (!agree)
        ranks->active = 0;
    if (!agree && ranks->rank == 0)
        ug_complain("the ranks find different cases; all need the same arguments and files");
    if (agree && ranks->rank)
        follow(ranks, tasks);
    return agree && !ranks->rank;
}

int ug_ranks_leave(struct ug_ranks *ranks, int status)
{
    if (ranks->rank == 0)
        serve_all(ranks);
    /* The launcher is ending every rank, and MPI_Finalize would wait for them. */
    if (!ug_interrupted())
        MPI_Finalize();
    return ranks->rank == 0 ? status : 0;
}
