#include "harness/cli/pool.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/cli/console.h"
#include "harness/cli/progress.h"
#include "reports/escape.h"
#include "reports/json.h"

enum { POLL_MILLISECONDS = 50, ACTIVITY_BYTES = 96, MAX_WORKERS = 256 };

/* How long a child has to stop by itself, after an interrupt and after its case's timeout. */
#define INTERRUPT_GRACE 2.0
#define TIMEOUT_GRACE 20.0

struct worker {
    const struct ug_task *task; /* NULL while idle */
    pid_t pid;
    int pipe;
    double started;
    bool overdue;
    struct ug_capture answer;
    char *activity; /* shared with the child, which never writes its last byte */
};

struct crew {
    struct ug_pool *pool;
    struct worker workers[MAX_WORKERS];
    size_t size, total, started, finished;
    struct ug_progress progress;
};

char *ug_result_pack(struct ug_arena *arena, const struct ug_result *result)
{
    struct ug_capture capture;
    struct ug_result copy = *result;
    ug_json_write(ug_capture_begin(&capture), &(struct ug_results){&copy, 1});
    return ug_capture_end(arena, &capture);
}

bool ug_result_unpack(const char *text, size_t size, struct ug_result *result)
{
    struct ug_arena scratch = {0};
    struct ug_results results = {0};
    struct ug_error err;
    bool ok = ug_json_parse(&scratch, "", text, size, &results, &err) && results.count == 1;
    if (ok)
        *result = results.items[0];
    else
        ug_results_free(&results);
    ug_arena_free(&scratch);
    return ok;
}

static void note_activity(void *context, const char *activity)
{
    strncpy(context, activity, ACTIVITY_BYTES - 1);
}

static _Noreturn void work(const struct worker *worker, int threads, pid_t parent, int pipe)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    struct ug_task task = *worker->task;
    task.options.jobs = threads;
    task.options.cancel = task.choice.cancel = ug_catch_interrupts();
    task.options.progress = note_activity;
    task.options.context = worker->activity;
    FILE *out = fdopen(pipe, "w");
    if (!out || getppid() != parent)
        _exit(UG_ERROR);
    struct ug_result result;
    ug_task_run(&task, &result);
    if (!ug_interrupted())
        fputs(ug_result_pack(&result.arena, &result), out);
    _exit(fflush(out) == 0 && !ug_interrupted() ? 0 : UG_ERROR);
}

const struct ug_task *ug_pool_next(struct ug_pool *pool)
{
    while (pool->next < pool->tasks->count && pool->results[pool->next].name)
        pool->next++;
    return pool->next < pool->tasks->count ? &pool->tasks->items[pool->next++] : NULL;
}

void ug_pool_deliver(struct ug_pool *pool, const struct ug_task *task,
                     const struct ug_result *result)
{
    pool->results[task - pool->tasks->items] = *result;
    if (pool->done)
        pool->done(pool->context, task);
}

static void deliver(struct crew *crew, struct worker *worker, struct ug_result *result)
{
    ug_progress_clear(&crew->progress);
    crew->finished++;
    ug_pool_deliver(crew->pool, worker->task, result);
}

/* The last tasks get more threads, since the cores beside them fall idle. */
static int threads_for_next(const struct crew *crew)
{
    size_t left = crew->total > crew->started ? crew->total - crew->started : 1;
    size_t sharing = UG_MIN(crew->size, crew->started < crew->size ? crew->total : left);
    return UG_MAX(1, crew->pool->jobs / (int)UG_MAX(1, sharing));
}

static void start(struct crew *crew, struct worker *worker, const struct ug_task *task)
{
    int ends[2] = {-1, -1}, threads = threads_for_next(crew);
    pid_t parent = getpid();
    *worker = (struct worker){task, .started = ug_now(), .activity = worker->activity};
    memset(worker->activity, 0, ACTIVITY_BYTES);
    crew->started++;
    worker->pid = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    int code = errno;
    if (worker->pid == 0) {
        close(ends[0]);
        work(worker, threads, parent, ends[1]);
    }
    close(ends[1]);
    worker->pipe = ends[0];
    if (worker->pid > 0) {
        ug_capture_begin(&worker->answer);
        return;
    }
    char message[128];
    struct ug_result result;
    close(ends[0]);
    snprintf(message, sizeof message, "cannot start a process: %s", strerror(code));
    ug_task_fail(task, UG_CAUSE_MACHINE, message, &result);
    deliver(crew, worker, &result);
    worker->task = NULL;
}

static void explain_loss(struct ug_arena *arena, const struct worker *worker, int status,
                         struct ug_result *result)
{
    const char *during = *worker->activity ? ug_format(arena, " (%s)", worker->activity) : "";
    bool killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
    const char *message;
    if (worker->overdue)
        message = ug_format(arena, "the case ran past its timeout of %g s%s", worker->task->timeout,
                            during);
    else if (killed)
        message = ug_format(arena,
                            "the check was killed%s, most likely for want of memory; try "
                            "fewer --jobs, or `small` in the case",
                            during);
    else
        message = ug_format(
            arena, "ulpgate itself failed%s: %s. This says nothing of the port", during,
            WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it ended without a result");
    ug_task_fail(worker->task, killed ? UG_CAUSE_LIMIT : UG_CAUSE_INTERNAL, message, result);
    result->seconds = ug_now() - worker->started;
}

static void finish(struct crew *crew, struct worker *worker)
{
    int status = -1;
    close(worker->pipe);
    waitpid(worker->pid, &status, 0);
    struct ug_arena scratch = {0};
    const char *answer = ug_capture_end(&scratch, &worker->answer);
    struct ug_result result;
    if (!ug_interrupted()) {
        if (status != 0 || !ug_result_unpack(answer, worker->answer.size, &result))
            explain_loss(&scratch, worker, status, &result);
        deliver(crew, worker, &result);
    }
    ug_arena_free(&scratch);
    worker->task = NULL;
}

static void listen_to_workers(struct crew *crew)
{
    struct pollfd pipes[MAX_WORKERS];
    for (size_t k = 0; k < crew->size; k++)
        pipes[k] = (struct pollfd){crew->workers[k].task ? crew->workers[k].pipe : -1, POLLIN};
    if (poll(pipes, crew->size, POLL_MILLISECONDS) <= 0)
        return;
    for (size_t k = 0; k < crew->size; k++) {
        if (!pipes[k].revents)
            continue;
        char bytes[1 << 16];
        ssize_t size = read(pipes[k].fd, bytes, sizeof bytes);
        if (size > 0)
            fwrite(bytes, 1, size, crew->workers[k].answer.out);
        else
            finish(crew, &crew->workers[k]);
    }
}

/* Starts, and if need be stops, what is due. Returns the worker that has been busy longest. */
static const struct worker *supervise(struct crew *crew, double interrupted_at)
{
    const struct worker *oldest = NULL;
    for (struct worker *worker = crew->workers; worker < crew->workers + crew->size; worker++) {
        for (const struct ug_task *task;
             !worker->task && !ug_interrupted() && (task = ug_pool_next(crew->pool));)
            start(crew, worker, task);
        if (!worker->task)
            continue;
        worker->overdue = ug_now() > worker->started + worker->task->timeout + TIMEOUT_GRACE;
        if (worker->overdue || (interrupted_at && ug_now() > interrupted_at + INTERRUPT_GRACE))
            kill(worker->pid, SIGKILL);
        else if (interrupted_at)
            kill(worker->pid, SIGTERM);
        if (!oldest || worker->started < oldest->started)
            oldest = worker;
    }
    return oldest;
}

/* The compilers of a worker that crashed have become our children, and theirs will in turn. */
static void end_orphans(void)
{
    for (bool found = true; found && waitpid(-1, NULL, WNOHANG) >= 0;) {
        glob_t processes = {0};
        found = false;
        glob("/proc/[0-9]*/stat", GLOB_NOSORT, NULL, &processes);
        for (size_t k = 0; k < processes.gl_pathc; k++) {
            char line[512] = "";
            FILE *in = fopen(processes.gl_pathv[k], "re");
            const char *name_end = in && fgets(line, sizeof line, in) ? strrchr(line, ')') : NULL;
            if (in)
                fclose(in);
            if (name_end && strtol(name_end + strlen(") S "), NULL, 10) == getpid()) {
                pid_t pid = (pid_t)strtol(line, NULL, 10);
                found |= kill(pid, SIGKILL) == 0 && waitpid(pid, NULL, 0) == pid;
            }
        }
        globfree(&processes);
    }
}

void ug_pool_run(struct ug_pool *pool)
{
    struct crew crew = {pool, .size = UG_MIN(pool->most ? pool->most : pool->jobs, MAX_WORKERS)};
    UG_EACH (task, *pool->tasks)
        crew.total += !pool->results[task - pool->tasks->items].name;
    char *activities = mmap(NULL, crew.size * ACTIVITY_BYTES, PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (activities == MAP_FAILED)
        abort();
    for (size_t k = 0; k < crew.size; k++)
        crew.workers[k].activity = activities + k * ACTIVITY_BYTES;
    ug_catch_interrupts();
    /* A shell that execs us may leave us children of its own, which are not ours to end. */
    bool adopts = waitpid(-1, NULL, WNOHANG) < 0 && prctl(PR_SET_CHILD_SUBREAPER, 1) == 0;

    double interrupted_at = 0;
    for (const struct worker *oldest; (oldest = supervise(&crew, interrupted_at));) {
        if (!pool->silent)
            ug_progress_show(&crew.progress, crew.finished, crew.total, oldest->task->name,
                             oldest->activity, ug_now() - oldest->started);
        listen_to_workers(&crew);
        if (pool->tick)
            pool->tick(pool->tick_context);
        if (ug_interrupted() && !interrupted_at)
            interrupted_at = ug_now();
    }
    ug_progress_clear(&crew.progress);
    if (adopts)
        end_orphans();
    munmap(activities, crew.size * ACTIVITY_BYTES);
}

bool ug_pool_collect(struct ug_arena *arena, const struct ug_tasks *tasks, int jobs,
                     struct ug_results *results)
{
    *results = (struct ug_results){UG_NEW(arena, struct ug_result, tasks->count), tasks->count};
    ug_pool_run(&(struct ug_pool){jobs, .tasks = tasks, .results = results->items});
    bool whole = !ug_interrupted();
    if (!whole)
        ug_results_free(results);
    return whole;
}
