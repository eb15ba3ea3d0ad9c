/* Does what its argument names. */
#include <fcntl.h>
#include <omp.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

extern const struct {
    void (*step_outside)(void), (*step_inside)(void);
    uint64_t (*clock_event)(void);
} surroundings __attribute__((weak));

static double read_clock(const char *name)
{
    struct timespec spec = {0};
    struct rusage usage = {0};
    struct tms ticks = {0};
    double seconds = 0;
    if (!strcmp(name, "gettimeofday"))
        gettimeofday(&usage.ru_utime, NULL);
    else if (!strcmp(name, "getrusage"))
        getrusage(RUSAGE_SELF, &usage);
    else if (!strcmp(name, "clock_gettime"))
        clock_gettime(CLOCK_MONOTONIC, &spec);
    else if (!strcmp(name, "timespec_get"))
        timespec_get(&spec, TIME_UTC);
    else if (!strcmp(name, "times"))
        times(&ticks);
    else if (!strcmp(name, "clock"))
        seconds = (double)clock() / CLOCKS_PER_SEC;
    else if (!strcmp(name, "omp_get_wtime"))
        seconds = omp_get_wtime();
    else if (!strcmp(name, "event"))
        seconds = surroundings.clock_event() * 1e-9;
    else
        seconds = time(NULL);
    return seconds + spec.tv_sec + spec.tv_nsec * 1e-9 + usage.ru_utime.tv_sec +
           usage.ru_utime.tv_usec * 1e-6 + ticks.tms_utime * 0.01;
}

static void clocks(char **names)
{
    for (; *names; names++)
        if (!strcmp(*names, "sleep"))
            sleep(3600);
        else
            printf("%.6f\n", read_clock(*names));
}

static void spin(void)
{
    for (time_t start = time(NULL); time(NULL) < start + 3600;)
        continue;
    puts("an hour has passed");
}

static void chance(void)
{
    uint64_t words[7] = {0};
    FILE *stream = fopen("/dev/urandom", "rb");
    if (getrandom(&words[0], 8, 0) != 8 || getentropy(&words[1], 8) ||
        read(open("/dev/random", O_RDONLY), &words[2], 8) != 8 ||
        fread(&words[3], 8, 1, stream) != 1 || fclose(stream) ||
        syscall(SYS_getrandom, &words[4], 8, 0) != 8)
        exit(1);
    arc4random_buf(&words[5], 8);
    words[6] = arc4random();
    uint32_t in_threads[3];
#pragma omp parallel num_threads(3)
    in_threads[omp_get_thread_num()] = arc4random_uniform(1 << 30);
    for (int k = 0; k < 7; k++)
        printf("%lu ", words[k]);
    printf("%u %u %u %d\n", in_threads[0], in_threads[1], in_threads[2], getpid());
}

static void own_number(void)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/status", getpid());
    printf("%d %d\n", access(path, R_OK), kill(getpid(), 0));
}

static void *post_soon(void *semaphore)
{
    usleep(20000);
    sem_post(semaphore);
    return NULL;
}

static void waits(void)
{
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += 50000000;
    pthread_mutex_lock(&mutex);
    puts(strerror(pthread_cond_timedwait(&never, &mutex, &deadline)));
    printf("%d\n", read_clock("timespec_get") >= deadline.tv_sec + deadline.tv_nsec * 1e-9);
    sem_t soon;
    pthread_t thread;
    sem_init(&soon, 0, 0);
    pthread_create(&thread, NULL, post_soon, &soon);
    deadline.tv_sec += 100;
    printf("%d\n", sem_timedwait(&soon, &deadline));
}

static void *create_from_thread(void *path)
{
    close(creat(path, 0644));
    return NULL;
}

static void outside(void)
{
    pthread_t thread;
    surroundings.step_outside();
    surroundings.step_outside();
    surroundings.step_inside();
    printf("%ld %d\n", time(NULL), system("true"));
    close(creat("outside", 0644));
    pthread_create(&thread, NULL, create_from_thread, "outside-thread");
    surroundings.step_inside();
    pthread_join(thread, NULL);
    pthread_create(&thread, NULL, create_from_thread, "inside-thread");
    pthread_join(thread, NULL);
}

static void devices(void)
{
    char file[] = "tempXXXXXX", folder[] = "tempXXXXXX", line[9] = "";
    dprintf(open("/dev/null", O_WRONLY | O_CREAT | O_TRUNC, 0644), "lost");
    dprintf(open("/dev/stdout", O_WRONLY | O_APPEND), "shown ");
    int pipe = open("pipe", O_RDWR);
    if (write(pipe, "piped", 5) != 5 || read(pipe, line, 5) != 5 || mkstemp(file) < 0 ||
        !mkdtemp(folder))
        exit(1);
    printf("%s %d %d %s %s\n", line, access(file, W_OK), access(folder, X_OK), file, folder);
    if (freopen("a", "w", stdout))
        puts("redirected");
}

static bool start(const char *how)
{
    char *words[] = {"touch", "started", NULL};
    pid_t pid;
    return !strcmp(how, "fork")     ? fork()
           : !strcmp(how, "system") ? system("touch started")
           : !strcmp(how, "popen")  ? !popen("touch started", "r")
           : !strcmp(how, "spawn")  ? posix_spawnp(&pid, "touch", NULL, NULL, words, environ)
           : !strcmp(how, "execvp") ? execvp("touch", words)
           : !strcmp(how, "execlp") ? execlp("touch", "touch", "started", NULL)
                                    : !fopen("/dev/tty", "r");
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } jobs[] = {{"spin", spin},   {"chance", chance},   {"own-number", own_number},
                {"waits", waits}, {"outside", outside}, {"devices", devices}};
    for (size_t k = 0; argc == 2 && k < sizeof jobs / sizeof *jobs; k++)
        if (!strcmp(argv[1], jobs[k].name))
            jobs[k].run();
    if (argc > 2 && !strcmp(argv[1], "clocks"))
        clocks(argv + 2);
    return argc > 2 && !strcmp(argv[1], "start") && start(argv[2]);
}
