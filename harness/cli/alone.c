#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/cli/console.h"
#include "harness/cli/ranks.h"

static bool has_other_ranks(void)
{
    static const char *const sizes[] = {"OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"};
    for (size_t k = 0; k < UG_COUNT(sizes); k++) {
        const char *size = getenv(sizes[k]);
        if (size)
            return strtol(size, NULL, 10) > 1;
    }
    return false;
}

bool ug_ranks_join(struct ug_options *options, struct ug_ranks **ranks)
{
    *ranks = NULL;
    if (!has_other_ranks() || options->shard_count > 1)
        return true;
    char self[PATH_MAX] = "";
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0)
        return !ug_complain("cannot find this program's own file: %s", strerror(errno));
    const char *twin = ug_format(&options->arena, "%s-mpi", self);
    execv(twin, options->argv - 1);
    return !ug_complain("cannot run %s: %s. Build with Open MPI, or give each rank a --shard", twin,
                        strerror(errno));
}

bool ug_ranks_divide(struct ug_ranks *ranks, const struct ug_tasks *tasks)
{
    (void)ranks, (void)tasks;
    return true;
}

void ug_ranks_lead(struct ug_ranks *ranks, struct ug_pool *pool)
{
    (void)ranks;
    ug_pool_run(pool);
}

int ug_ranks_leave(struct ug_ranks *ranks, int status)
{
    (void)ranks;
    return status;
}
