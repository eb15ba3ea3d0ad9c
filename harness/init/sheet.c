#include "harness/init/sheet.h"

enum { LINE_WIDTH = 98 };

void ug_put_comment(struct ug_writer *out, const char *text)
{
    size_t column = 0;
    /* What a program printed may hold bytes that YAML refuses. */
    char *rest = ug_strdup(out->arena, text);
    for (char *letter = rest; *letter; letter++)
        *letter = *letter < ' ' || *letter > '~' ? (*letter == '\n' ? ' ' : '?') : *letter;
    for (char *word; (word = strsep(&rest, " "));) {
        bool wraps = column && column + strlen(word) >= LINE_WIDTH;
        ug_putf(out, "%s %s", wraps ? "\n#" : column ? "" : "#", word);
        column = (wraps ? 0 : column) + strlen(word) + 1;
    }
    ug_put(out, "\n");
}

static void put_setting(struct ug_writer *out, const char *key, const char *value)
{
    if (!value)
        return;
    ug_putf(out, "%s: ", key);
    ug_put_quoted(out, value);
    ug_put(out, "\n");
}

void ug_put_settings(struct ug_writer *out, const struct ug_draft_request *request,
                     const struct ug_draft *draft)
{
    UG_EACH (remark, draft->remarks)
        ug_put_comment(out, *remark);
    put_setting(out, "root", request->root);
    put_setting(out, "flags", request->flags);
}

void ug_put_guesses(struct ug_writer *out, const char *indent, struct ug_strings guesses,
                    struct ug_draft *draft)
{
    if (guesses.count)
        ug_putf(out, "%sconfirm: # the case runs once each of these is deleted\n", indent);
    UG_EACH (guess, guesses) {
        ug_putf(out, "%s  - ", indent);
        ug_put_quoted(out, *guess);
        ug_put(out, "\n");
    }
    draft->guesses += guesses.count;
}

void ug_put_side(struct ug_writer *out, const char *side, struct ug_strings sources,
                 struct ug_strings guesses, struct ug_draft *draft)
{
    ug_putf(out, "%s:\n", side);
    ug_put_guesses(out, "  ", guesses, draft);
    ug_put(out, sources.count > 1 ? "  source: [" : "  source: ");
    UG_EACH (source, sources) {
        ug_put(out, source > sources.items ? ", " : "");
        ug_put_quoted(out, *source);
    }
    ug_putf(out, "%s\n  run: |\n", sources.count > 1 ? "]" : "");
}

void ug_put_check_heading(struct ug_writer *out)
{
    ug_put(out, "\n# {} accepts whatever rounding explains. `ulpgate budget` proposes a budget, "
                "such as {ulp: 4}.\ncheck:\n");
}
