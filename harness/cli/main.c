#include <signal.h>

#include "harness/case/text.h"
#include "harness/cli/build.h"
#include "harness/cli/console.h"
#include "harness/cli/options.h"

extern const struct ug_command ug_check_command, ug_init_command, ug_bisect_command,
    ug_budget_command, ug_compare_command, ug_sweep_command, ug_report_command, ug_build_command,
    ug_program_command;

static const struct ug_command *const commands[] = {
    &ug_program_command, &ug_build_command,  &ug_check_command,
    &ug_init_command,    &ug_bisect_command, &ug_budget_command,
    &ug_compare_command, &ug_sweep_command,  &ug_report_command};

static void print_help(FILE *out)
{
    fputs("usage: ulpgate COMMAND [ARGUMENT...]\n\n"
          "Checks a CUDA port against its CPU original and an MPFR reference.\n\nCommands:\n",
          out);
    for (size_t k = 0; k < UG_COUNT(commands); k++)
        fprintf(out, "  %-9s %s\n", commands[k]->name, commands[k]->summary);
    fputs("\nExit status: 0 pass, 1 drift, 2 error, 3 bug, 4 flaky, 5 undecided.\n"
          "`ulpgate COMMAND --help` lists a command's options; `ulpgate --version` the version.\n",
          out);
}

static int run_command(int argc, char **argv)
{
    struct ug_guess guess = {argv[0]};
    for (size_t k = 0; k < UG_COUNT(commands); k++) {
        if (!strcmp(argv[0], commands[k]->name))
            return ug_run_command(commands[k], argc, argv);
        ug_guess_offer(&guess, commands[k]->name);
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
    if (ug_is_stand_in_option(argv[1]))
        return ug_stand_in(argv + 1);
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
