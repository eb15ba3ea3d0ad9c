#include "gpu/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUTPUT_LIMIT = 4 << 20, POLL_MS = 20 };

static bool is_overridden(const char *setting, struct ug_strings settings)
{
    size_t length = strcspn(setting, "=");
    UG_EACH (own, settings)
        if (strcspn(*own, "=") == length && strncmp(setting, *own, length) == 0)
            return true;
    return false;
}

static char **environment(struct ug_arena *arena, struct ug_strings settings)
{
    struct ug_strings all = {0};
    UG_EACH (setting, settings)
        if (strchr(*setting, '='))
            UG_PUSH(arena, all, *setting);
    for (char **setting = environ; *setting; setting++)
        if (!is_overridden(*setting, settings))
            UG_PUSH(arena, all, *setting);
    UG_PUSH(arena, all, NULL);
    return (char **)all.items;
}

static int spawn(struct ug_arena *arena, struct ug_process *process, int output)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (process->shared)
        posix_spawn_file_actions_adddup2(&actions, process->shared, 3);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (process->drop_stdout)
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    if (process->folder)
        posix_spawn_file_actions_addchdir_np(&actions, process->folder);

    posix_spawnattr_t attributes;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETSIGDEF);
    struct ug_strings arguments = process->arguments;
    UG_PUSH(arena, arguments, NULL);
    int failure = posix_spawn(
        &process->id, process->program ? process->program : process->arguments.items[0], &actions,
        &attributes, (char **)arguments.items, environment(arena, process->settings));
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

bool ug_process_start(struct ug_arena *arena, struct ug_process *process, struct ug_error *err)
{
    int ends[2];
    int failure = pipe2(ends, O_CLOEXEC) == 0 ? 0 : errno;
    if (!failure) {
        failure = spawn(arena, process, ends[1]);
        process->pipe = ends[0];
        close(ends[1]);
        if (failure)
            close(ends[0]);
    }
    return !failure || ug_fail(err, UG_CAUSE_MACHINE, UG_NOWHERE, "cannot start %s: %s",
                               process->arguments.items[0], strerror(failure));
}

/* Leaves the child unreaped, so that its group's number cannot be reused before it is killed. */
static bool has_ended(pid_t id)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

/* Waits for the first of `count` to be ready. Returns whether anything was read from the pipe. At
 * the end of the output its descriptor becomes -1. */
static bool read_some(struct pollfd *pipe, int count, int wait_ms, struct ug_writer *output)
{
    if (poll(pipe, count, wait_ms) <= 0 || !pipe->revents)
        return false;
    char bytes[1 << 16];
    ssize_t size = read(pipe->fd, bytes, sizeof bytes);
    if (size == 0)
        pipe->fd = -1;
    if (size > 0 && output->length < OUTPUT_LIMIT)
        ug_put_bytes(output, bytes, (size_t)size);
    return size > 0;
}

void ug_process_finish(struct ug_arena *arena, struct ug_process *process,
                       struct ug_deadline deadline)
{
    struct ug_writer output = {arena};
    /* The second says when it has ended, where the system has such descriptors. */
    struct pollfd awaited[] = {{process->pipe, POLLIN},
                               {(int)syscall(SYS_pidfd_open, process->id, 0), POLLIN}};
    while (!has_ended(process->id) && !(process->timed_out = ug_deadline_passed(deadline)))
        read_some(awaited, 2, awaited[0].fd < 0 && awaited[1].fd < 0 ? 1 : POLL_MS, &output);
    if (awaited[1].fd >= 0)
        close(awaited[1].fd);
    kill(-process->id, SIGKILL);
    int status = 0;
    while (waitpid(process->id, &status, 0) < 0 && errno == EINTR)
        continue;
    while (output.length < OUTPUT_LIMIT && read_some(awaited, 1, 0, &output))
        continue;
    close(process->pipe);
    process->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    process->status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    process->output = ug_written(&output);
}

bool ug_process_run(struct ug_arena *arena, struct ug_process *process, struct ug_deadline deadline,
                    struct ug_error *err)
{
    if (!ug_process_start(arena, process, err))
        return false;
    ug_process_finish(arena, process, deadline);
    return true;
}

const char *ug_program_find(struct ug_arena *arena, const char *name)
{
    const char *folders = getenv("PATH");
    for (const char *at = folders ? folders : "/usr/bin:/bin"; *at; at += *at == ':') {
        size_t length = strcspn(at, ":");
        const char *path = ug_format(arena, "%.*s/%s", (int)length, at, name);
        struct stat info;
        if (*at == '/' && stat(path, &info) == 0 && S_ISREG(info.st_mode) && !access(path, X_OK))
            return path;
        at += length;
    }
    return NULL;
}
