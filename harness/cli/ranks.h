/* harness/cli/ranks.h: one suite over the ranks of an MPI job. Rank 0 hands out the cases, checks
 * some itself, and reports. NULL ranks mean a process on its own.
 *
 * `ulpgate` links alone.c, and so starts without any MPI library. Under a launcher it becomes
 * `ulpgate-mpi`, which links mpi.c in its place. */
#pragma once
#include "harness/cli/options.h"
#include "harness/cli/pool.h"

struct ug_ranks;

/* Also gives this rank its GPU and its share of the cores. Fails having said why. */
bool ug_ranks_join(struct ug_options *options, struct ug_ranks **ranks);
/* True on rank 0, if every rank found the same tasks; it says so if they did not. Any other rank
 * checks what it is handed, until there is no more. */
bool ug_ranks_divide(struct ug_ranks *ranks, const struct ug_tasks *tasks);
/* ug_pool_run, with the help of the other ranks. */
void ug_ranks_lead(struct ug_ranks *ranks, struct ug_pool *pool);
/* This process's exit status, given rank 0's. */
int ug_ranks_leave(struct ug_ranks *ranks, int status);
