/* harness/cli/publish.h: takes results through the gates to the terminal and the report files.
 */
#pragma once
#include "harness/cli/options.h"
#include "reports/text.h"

struct ug_publisher {
    struct ug_options *options;
    FILE *out; /* for text: stderr where a report goes to stdout */
    struct ug_text_style style;
    struct ug_results baseline, results;
    bool advances; /* the JSON report is to replace the baseline, if the gate passes */
    bool is_suite; /* a line for each case, then the failures in full */
    size_t title_width;
    bool written;
};

/* Fails, having said why, if the baseline cannot be read, or a report has nowhere to go or would
 * replace what the command has claimed in `options`: before any long work is done. */
bool ug_publish_begin(struct ug_publisher *publisher, struct ug_options *options);
/* Holds the baseline to the cases that were `found`, of which some were `chosen`, of which `own`
 * are this shard's. Fails, having said why and ended the publisher, if it would gate none, or lose
 * some by being advanced. */
bool ug_publish_expect(struct ug_publisher *publisher, const struct ug_results *found,
                       const struct ug_results *chosen, const struct ug_results *own);
/* A warning about no one case. */
void ug_publish_warning(struct ug_publisher *publisher, const char *warning);
/* Takes the result over. */
void ug_publish(struct ug_publisher *publisher, struct ug_result *result);
/* Writes the reports, unless the run was interrupted, and frees the results. Returns the exit
 * status, and sets `written` if no report failed. */
int ug_publish_end(struct ug_publisher *publisher);
