/* harness/init/sheet.h: a draft, and the parts that every draft has. */
#pragma once
#include "harness/init/pairing.h"

struct ug_data_file {
    const char *path; /* from the current folder, where nothing has that name yet */
    struct ug_array array;
};

struct ug_draft {
    const char *text;
    UG_LIST(struct ug_data_file) files;
    size_t guesses;
    struct ug_strings remarks; /* for the user, and in the text as well */
};

/* Each line as a comment. */
void ug_put_comment(struct ug_writer *out, const char *text);
/* `root` and `flags`, after the draft's remarks. */
void ug_put_settings(struct ug_writer *out, const struct ug_draft_request *request,
                     const struct ug_draft *draft);
/* Each completes "confirm ...". */
void ug_put_guesses(struct ug_writer *out, const char *indent, struct ug_strings guesses,
                    struct ug_draft *draft);
/* Up to the first line of its `run`. */
void ug_put_side(struct ug_writer *out, const char *side, struct ug_strings sources,
                 struct ug_strings guesses, struct ug_draft *draft);
void ug_put_check_heading(struct ug_writer *out);
