/* The program's own number, and other processes. What those would do can be neither followed nor
 * kept from the user's files, so none is started. */
#include <alloca.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include "reference/guest/chance.h"
#include "reference/guest/interpose.h"

static pid_t get_pid(void)
{
    return ug_surrounded() ? ug_seeded_pid() : UG_LIBC(getpid)();
}
UG_STANDS_FOR(get_pid, getpid);

static pid_t real_pid(pid_t pid)
{
    return pid == ug_seeded_pid() ? UG_LIBC(getpid)() : pid;
}

/* Each of these defines a function that makes one change, and is otherwise libc's. */
#define TAKES_PID(symbol, parameters, ...)                                                         \
    static int on_##symbol parameters                                                              \
    {                                                                                              \
        return UG_LIBC(symbol)(real_pid(pid), __VA_ARGS__);                                        \
    }                                                                                              \
    UG_STANDS_FOR(on_##symbol, symbol)

#define STARTS_PROCESS(type, symbol, parameters, ...)                                              \
    static type on_##symbol parameters                                                             \
    {                                                                                              \
        if (ug_surrounded())                                                                       \
            ug_refuse("starts another process");                                                   \
        return UG_NEXT(on_##symbol, symbol)(__VA_ARGS__);                                          \
    }                                                                                              \
    UG_STANDS_FOR(on_##symbol, symbol)

typedef char *const words[];

// clang-format off
TAKES_PID(kill, (pid_t pid, int number), number);
TAKES_PID(sigqueue, (pid_t pid, int number, union sigval value), number, value);
TAKES_PID(sched_getaffinity, (pid_t pid, size_t size, cpu_set_t *set), size, set);
TAKES_PID(sched_setaffinity, (pid_t pid, size_t size, const cpu_set_t *set), size, set);

STARTS_PROCESS(pid_t, fork, (void));
STARTS_PROCESS(pid_t, _Fork, (void));
STARTS_PROCESS(pid_t, forkpty, (int *master, char *name, const void *modes, const void *size),
               master, name, modes, size);
STARTS_PROCESS(int, daemon, (int keeps_folder, int keeps_files), keeps_folder, keeps_files);
STARTS_PROCESS(int, system, (const char *command), command);
STARTS_PROCESS(FILE *, popen, (const char *command, const char *mode), command, mode);
STARTS_PROCESS(int, posix_spawn,
               (pid_t *pid, const char *path, void *actions, void *options, words argv, words envp),
               pid, path, actions, options, argv, envp);
STARTS_PROCESS(int, posix_spawnp,
               (pid_t *pid, const char *file, void *actions, void *options, words argv, words envp),
               pid, file, actions, options, argv, envp);
STARTS_PROCESS(int, execv, (const char *path, words argv), path, argv);
STARTS_PROCESS(int, execvp, (const char *file, words argv), file, argv);
STARTS_PROCESS(int, execve, (const char *path, words argv, words envp), path, argv, envp);
STARTS_PROCESS(int, execvpe, (const char *file, words argv, words envp), file, argv, envp);
STARTS_PROCESS(int, fexecve, (int descriptor, words argv, words envp), descriptor, argv, envp);
STARTS_PROCESS(int, execveat, (int at, const char *path, words argv, words envp, int flags),
               at, path, argv, envp, flags);
// clang-format on

/* The child of a real vfork could not return through a function of ours. */
UG_STANDS_FOR(on_fork, vfork);

static int execute_list(int (*execute)(const char *, words, words), const char *path, char *first,
                        va_list list, bool has_environment)
{
    va_list counted;
    va_copy(counted, list);
    size_t count = 1;
    for (const char *word = first; word; word = va_arg(counted, char *))
        count++;
    va_end(counted);
    char **argv = alloca(count * sizeof *argv);
    for (size_t k = 0; k < count; k++)
        argv[k] = k ? va_arg(list, char *) : first;
    return execute(path, argv, has_environment ? va_arg(list, char **) : environ);
}

#define EXECUTES_LIST(symbol, execute, has_environment)                                            \
    static int on_##symbol(const char *path, char *first, ...)                                     \
    {                                                                                              \
        va_list list;                                                                              \
        va_start(list, first);                                                                     \
        int status = execute_list(execute, path, first, list, has_environment);                    \
        va_end(list);                                                                              \
        return status;                                                                             \
    }                                                                                              \
    UG_STANDS_FOR(on_##symbol, symbol)

EXECUTES_LIST(execl, on_execve, false);
EXECUTES_LIST(execle, on_execve, true);
EXECUTES_LIST(execlp, on_execvpe, false);

static char *ask_for_password(const char *prompt)
{
    if (ug_surrounded())
        ug_refuse("waits for input");
    return UG_LIBC(getpass)(prompt);
}
UG_STANDS_FOR(ask_for_password, getpass);
