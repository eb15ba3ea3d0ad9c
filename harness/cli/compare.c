#include "harness/cli/console.h"
#include "harness/cli/publish.h"
#include "reports/escape.h"

static int compare(struct ug_options *options)
{
    struct ug_publisher publisher;
    options->got.path = options->operands.items[0];
    options->want.path = options->operands.items[1];
    UG_EACH (path, options->operands)
        ug_claim_input(&options->claims, *path, "the array");
    struct ug_results title = {
        &(struct ug_result){.name = basename(options->got.path), .path = options->got.path}, 1};
    if (!ug_publish_begin(&publisher, options) ||
        !ug_publish_expect(&publisher, &title, &title, &title))
        return UG_ERROR;
    if (!options->want.column)
        options->want.column = options->got.column;
    struct ug_result result;
    ug_compare_dumps(options->got, options->want, options->budget, &result);
    result.command = "ulpgate";
    for (char **word = options->argv; *word; word++)
        result.command = ug_format(&result.arena, "%s %s", result.command,
                                   ug_escape(&result.arena, UG_AS_SHELL, *word));
    if (result.verdict == UG_ERROR) {
        publisher.out = stderr;
        publisher.style = ug_style_for(stderr);
    }
    ug_publish(&publisher, &result);
    return ug_publish_end(&publisher);
}

const struct ug_command ug_compare_command = {
    "compare",
    "compare two dumped arrays",
    "GOT WANT",
    "Compares two arrays: .npy, raw binary, CSV or plain text. A value passes within any one\n"
    "budget. Dumps alone cannot tell drift from a bug; `ulpgate check` can.\n\n"
    "Exit status: 0 within budget, 1 over it, 2 error.",
    2,
    2,
    UG_FOR_COMPARE | UG_FOR_REPORTS,
    compare};
