#include <signal.h>

#include "harness/case/text.h"
#include "harness/cli/cli.h"

static const struct command {
    const char *name, *summary;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"check", "run cases, and say whether each passes, drifts or has a bug", ug_command_check},
    {"init", "write a first case file from a kernel and its original", ug_command_init},
    {"bisect", "find the smallest value of a param at which a case fails", ug_command_bisect},
    {"budget", "propose error budgets for a case", ug_command_budget},
    {"compare", "compare two dumped arrays", ug_command_compare},
    {"sweep", "find the largest error of an expression over every float", ug_command_sweep},
    {"report", "make reports from stored results, or set runs side by side", ug_command_report},
};

static void print_help(FILE *out)
{
    fputs("usage: ulpgate COMMAND [ARGUMENT...]\n\n"
          "Checks a CUDA port against its CPU original and an MPFR reference.\n\nCommands:\n",
          out);
    for (size_t k = 0; k < UG_COUNT(commands); k++)
        fprintf(out, "  %-9s %s\n", commands[k].name, commands[k].summary);
    fputs("\nExit status: 0 pass, 1 drift, 2 error, 3 bug, 4 flaky, 5 undecided.\n"
          "`ulpgate COMMAND --help` lists a command's options; `ulpgate --version` the version.\n",
          out);
}

static int run_command(int argc, char **argv)
{
    struct ug_guess guess = {argv[0]};
    for (size_t k = 0; k < UG_COUNT(commands); k++) {
        if (!strcmp(argv[0], commands[k].name))
            return commands[k].run(argc, argv);
        ug_guess_offer(&guess, commands[k].name);
    }
    struct ug_arena arena = {0};
    ug_complain("'%s' is not a command%s", argv[0],
                guess.best ? ug_guess_hint(&arena, &guess) : "; see ulpgate --help");
    ug_arena_free(&arena);
    return UG_ERROR;
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return UG_ERROR;
    }
    bool help = !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help");
    if (help && argc > 2)
        return run_command(2, (char *[]){argv[2], "--help", NULL});
    if (help)
        print_help(stdout);
    else if (!strcmp(argv[1], "--version"))
        puts("ulpgate " UG_VERSION);
    else
        return run_command(argc - 1, argv + 1);
    return 0;
}

int main(int argc, char **argv)
{
    /* Whatever started us may have ignored it, and children could then not be waited for. */
    signal(SIGCHLD, SIG_DFL);
    ug_survive_failed_writes();
    int status = dispatch(argc, argv);
    ug_die_if_interrupted();
    return ug_flush_output() ? status : UG_ERROR;
}
