/* cc check_case.c $(pkg-config --cflags --libs ulpgate) -o check_case */
#include <stdio.h>

#include <ulpgate.h>

int main(int argc, char **argv)
{
    const struct ulpgate_result *result = ulpgate_check(argc > 1 ? argv[1] : ".", NULL);
    for (size_t i = 0; i < result->case_count; i++) {
        const struct ulpgate_case *checked = &result->cases[i];
        printf("%s: %s\n", checked->name, checked->reason);
        for (size_t k = 0; k < checked->output_count; k++)
            printf("  %s: %g ULP\n", checked->outputs[k].name, checked->outputs[k].gpu.max_ulp);
    }
    int status = result->status;
    ulpgate_free(result);
    return status;
}
