/* A user's program, built against an installed ulpgate. Checks the case that it is given. */
#include <stdio.h>
#include <ulpgate.h>

int main(int argc, char **argv)
{
    const struct ulpgate_result *result = ulpgate_check(argv[argc - 1], NULL);
    int status = result->status;
    fputs(result->text, stdout);
    ulpgate_free(result);
    return status;
}
