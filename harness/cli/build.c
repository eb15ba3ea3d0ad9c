#include "harness/cli/build.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gpu/cache.h"
#include "gpu/toolchain.h"
#include "gpu/twin/products.h"
#include "gpu/twin/stand_ins.h"
#include "harness/cli/console.h"
#include "harness/cli/options.h"

/* Returns only if it fails. */
static int become(struct ug_arena *arena, struct ug_strings command)
{
    UG_PUSH(arena, command, NULL);
    execvp(command.items[0], (char **)command.items);
    return ug_complain("cannot run %s: %s", command.items[0], strerror(errno));
}

static int build(struct ug_options *options)
{
    struct ug_error err;
    return ug_enter_stand_ins(&options->arena, &err) ? become(&options->arena, options->operands)
                                                     : ug_complain_of(&err);
}

const struct ug_command ug_build_command = {
    "build",
    "run a build, so that its programs can be checked",
    "-- COMMAND",
    "Runs COMMAND, such as make or cmake, with stand-ins for nvcc, gcc, g++ and gfortran first on\n"
    "PATH, and exits as it does. What they build runs as before, and `ulpgate run` can check it.\n"
    "Start from a clean build. Where a build names its CUDA compiler, name ulpgate-nvcc.",
    1,
    SIZE_MAX,
    UG_FOR_BUILD,
    build};

/* With our own streams, descriptors and process group. Returns its exit status, or dies as it did.
 */
static int run_ordinary(struct ug_arena *arena, struct ug_strings command)
{
    pid_t child = fork();
    if (child < 0)
        return ug_complain("cannot run %s: %s", command.items[0], strerror(errno));
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        _exit(become(arena, command));
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (!WIFSIGNALED(status))
        return WEXITSTATUS(status);
    signal(WTERMSIG(status), SIG_DFL);
    raise(WTERMSIG(status));
    return 128 + WTERMSIG(status);
}

static int stand_in_for_gcc(struct ug_arena *arena, struct ug_strings command)
{
    /* A wrapper such as ccache would find us again. */
    ug_leave_stand_ins(arena);
    if (getenv(UG_NO_TWINS) || !ug_wants_twins(arena, command))
        return become(arena, command);
    int status = run_ordinary(arena, command);
    if (status == 0)
        ug_add_twins(arena, command, (struct ug_deadline){.cancel = ug_catch_interrupts()});
    return status;
}

/* ulpgate-nvcc leaves the first word empty. */
static int stand_in_for_nvcc(struct ug_arena *arena, struct ug_strings command)
{
    static const char mark[] = "ULPGATE_NVCC_CALLER";
    struct ug_error err;
    if (!*command.items[0]) {
        const char *caller = getenv(mark), *self = ug_format(arena, "%d", getpid());
        if (caller && strcmp(caller, self) == 0)
            return ug_complain("ulpgate-nvcc finds itself as nvcc; set ULPGATE_NVCC to NVIDIA's");
        setenv(mark, self, 1);
        if (!(command.items[0] = ug_nvcc_find(arena, &err)))
            return ug_complain_of(&err);
    }
    if (!getenv(UG_NO_TWINS) && !ug_stand_in_for_host(arena, &command, &err))
        return ug_complain_of(&err);
    return become(arena, command);
}

bool ug_is_stand_in_option(const char *word)
{
    return ug_listed(word, UG_AS_GCC " " UG_AS_NVCC);
}

int ug_stand_in(char **argv)
{
    if (!argv[1])
        return ug_complain("%s needs a compiler", argv[0]);
    struct ug_arena arena = {0};
    struct ug_strings command = {0};
    ug_strings_add(&arena, &command, (const char *const *)argv + 1);
    int status =
        (strcmp(argv[0], UG_AS_GCC) == 0 ? stand_in_for_gcc : stand_in_for_nvcc)(&arena, command);
    ug_arena_free(&arena);
    return status;
}
