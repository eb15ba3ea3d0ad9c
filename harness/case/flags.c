#include "harness/case/flags.h"

#include <ctype.h>

#include "base/text.h"
#include "harness/case/text.h"

#define FAIL(err, ...) ug_fail(err, UG_CAUSE_CASE, UG_NOWHERE, __VA_ARGS__)

/* Appends the value of the ${name} at *text, and moves to its closing brace. */
static bool substitute(struct ug_arena *arena, struct ug_writer *word, const char **text,
                       const struct ug_job *job, struct ug_error *err)
{
    const char *start = *text + 2, *end = strchr(start, '}');
    if (!end)
        return FAIL(err, "'${' has no closing '}'");
    struct ug_guess guess = {ug_strndup(arena, start, (size_t)(end - start))};
    *text = end;
    UG_EACH (param, job->params) {
        if (strcmp(param->name, guess.word) == 0) {
            ug_put(word, param->text);
            return true;
        }
        ug_guess_offer(&guess, param->name);
    }
    return FAIL(err, "${%s} is not a param%s", guess.word, ug_guess_hint(arena, &guess));
}

bool ug_add_flags(struct ug_arena *arena, struct ug_code *code, const char *text, bool split,
                  const struct ug_job *job, struct ug_error *err)
{
    struct ug_writer word = {arena};
    for (char quote = 0;; text++) {
        if (!*text && quote)
            return FAIL(err, "a %c quote is not closed", quote);
        if (!*text || (split && !quote && isspace((unsigned char)*text))) {
            if (word.length)
                UG_PUSH(arena, code->flags, word.text);
            word = (struct ug_writer){arena};
            if (!*text)
                return true;
        } else if (text[0] == '$' && text[1] == '{') {
            if (!substitute(arena, &word, &text, job, err))
                return false;
        } else if (split && (quote ? *text == quote : *text == '"' || *text == '\'')) {
            quote = quote ? 0 : *text;
        } else {
            text += split && quote != '\'' && text[0] == '\\' && text[1];
            ug_put_bytes(&word, text, 1);
        }
    }
}
