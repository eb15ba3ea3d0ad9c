#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "harness/cli/console.h"
#include "reports/escape.h"
#include "reports/words.h"

enum { WIDEST_TEXT = 120 };

/* A signal handler can reach nothing but statics. */
static atomic_bool interrupted, pipe_closed;
static atomic_int caught_signal;

int ug_complain(const char *format, ...)
{
    struct ug_arena arena = {0};
    va_list args;
    va_start(args, format);
    const char *message = ug_vformat(&arena, format, args);
    va_end(args);
    fflush(stdout);
    fprintf(stderr, "ulpgate: %s\n", ug_escape(&arena, UG_AS_TERMINAL, message));
    ug_arena_free(&arena);
    return UG_ERROR;
}

int ug_complain_of(const struct ug_error *err)
{
    struct ug_arena arena = {0};
    const char *place = ug_place_text(&arena, ug_error_place(err));
    ug_complain("%s%s%s", place, *place ? ": " : "", err->message);
    ug_arena_free(&arena);
    return UG_ERROR;
}

static void note_interrupt(int number)
{
    caught_signal = number;
    interrupted = true;
}

static void handle(int number, void (*handler)(int))
{
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

const atomic_bool *ug_catch_interrupts(void)
{
    struct sigaction hangup;
    sigaction(SIGHUP, NULL, &hangup);
    if (hangup.sa_handler != SIG_IGN) /* nohup */
        handle(SIGHUP, note_interrupt);
    handle(SIGINT, note_interrupt);
    handle(SIGTERM, note_interrupt);
    return &interrupted;
}

bool ug_interrupted(void)
{
    return interrupted;
}

/* Dying of the signal, and not by exit, is what stops a shell's loop. */
void ug_die_if_interrupted(void)
{
    if (!interrupted)
        return;
    ug_complain("interrupted");
    handle(caught_signal, SIG_DFL);
    raise(caught_signal);
    _exit(128 + caught_signal);
}

static void note_failed_write(int number)
{
    if (number == SIGPIPE)
        pipe_closed = true;
}

/* SIG_IGN would pass on to compilers and users' programs. */
void ug_survive_failed_writes(void)
{
    handle(SIGPIPE, note_failed_write);
    handle(SIGXFSZ, note_failed_write);
}

bool ug_flush_output(void)
{
    /* A reader that has had enough, such as head, is no failure of ours. */
    return (fflush(stdout) == 0 && !ferror(stdout)) || pipe_closed ||
           !ug_complain("cannot write to standard output");
}

struct ug_text_style ug_style_for(FILE *out)
{
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    struct winsize size = {0};
    /* mpirun gives its ranks a terminal, wherever its own output goes. */
    if (!isatty(fileno(out)) || getenv("OMPI_COMM_WORLD_SIZE"))
        return (struct ug_text_style){0};
    ioctl(fileno(out), TIOCGWINSZ, &size);
    return (struct ug_text_style){
        .colour = !(no_colour && *no_colour) && !(terminal && !strcmp(terminal, "dumb")),
        .columns = UG_MIN(size.ws_col, WIDEST_TEXT),
    };
}
