#include "gpu/mark/locals.h"

/* A longer initialiser is a table of data, which is slow to compile as code. */
enum { LONGEST_LOCAL_TABLE = 200 };

static bool has_float_literal(const struct ug_tokens *tokens, int first, int last)
{
    for (int at = first; at <= last; at++)
        if (ug_is_float_literal(tokens, at))
            return true;
    return false;
}

static bool mentions(const struct ug_tokens *tokens, int first, int last, unsigned facts)
{
    for (int at = first; at <= last; at++)
        if (ug_has_fact(tokens, at, facts) && !ug_is(tokens, at - 1, ". ->"))
            return true;
    return false;
}

/* Whether the compiler might round something while it evaluates the initialiser. */
static bool may_round(const struct ug_tokens *tokens, const struct ug_declarator *declarator)
{
    int first = declarator->initialiser, last = declarator->end;
    return first && (has_float_literal(tokens, first, last) || ug_find(tokens, first, last, "/") ||
                     mentions(tokens, first + 1, last, UG_UNFOLDED));
}

bool ug_may_round(const struct ug_tokens *tokens, const struct ug_declaration *variables)
{
    if (variables->kind != UG_DECLARES_VARIABLES || ug_declares_integer(tokens, variables) ||
        (ug_specifier(tokens, variables, "auto") &&
         !has_float_literal(tokens, variables->start, variables->last) &&
         !mentions(tokens, variables->start, variables->last, UG_UNFOLDED)))
        return false;
    UG_EACH (declarator, variables->declarators)
        if (may_round(tokens, declarator))
            return true;
    return false;
}

static bool any_must_stay(const struct ug_marker *marker, const struct ug_declaration *variables)
{
    UG_EACH (declarator, variables->declarators)
        if (ug_must_stay_constant(marker, declarator->name))
            return true;
    return false;
}

static void warn_if_rounded(struct ug_marker *marker, const struct ug_declaration *variables)
{
    const struct ug_tokens *tokens = marker->tokens;
    UG_EACH (declarator, variables->declarators)
        for (int at = declarator->initialiser; at && at < declarator->end; at++)
            if (ug_is(tokens, at, "/ * + -") && ug_ends_operand(tokens, at - 1)) {
                ug_warn(
                    marker, UG_CAUSE_ROUNDED_VALUE, at,
                    ug_format(marker->arena,
                              "the compiler computes `%s`, so it stays rounded at every precision",
                              ug_spelling(tokens, declarator->name)),
                    "compute it in the function that uses it, as a plain local variable");
                break;
            }
}

/* A static constant can be a plain local, unless it is large or its address may outlive the call.
 */
static bool can_be_automatic(const struct ug_marker *marker, const struct ug_declaration *variables)
{
    const struct ug_tokens *tokens = marker->tokens;
    if (variables->last - variables->start > LONGEST_LOCAL_TABLE)
        return false;
    int end = ug_owner(marker, variables->start)->last;
    UG_EACH (declarator, variables->declarators)
        for (int at = declarator->end; at < end; at++) {
            bool escapes = ug_is(tokens, declarator->name + 1, "[") ? !ug_is(tokens, at + 1, "[")
                                                                    : ug_is(tokens, at - 1, "&");
            if (ug_token(tokens, at)->word == ug_token(tokens, declarator->name)->word && escapes &&
                ug_is(tokens, at - 1 - ug_is(tokens, at - 1, "&"), "return ="))
                return false;
        }
    return true;
}

static void compute_at_run_time(struct ug_tokens *tokens, const struct ug_declarator *declarator)
{
    int first = declarator->initialiser + 1, last = declarator->end - 1;
    if (!may_round(tokens, declarator))
        return;
    ug_token(tokens, declarator->name)->word->facts |= UG_UNFOLDED;
    if (ug_is(tokens, first - 1, "=") && ug_is(tokens, first, "{"))
        first++;
    if (ug_is(tokens, first - 1, "( {"))
        last = ug_skip_to(tokens, first, ",") - 1;
    bool is_single = ug_is(tokens, first - 1, "=") || !ug_is(tokens, last + 1, ",");
    if (is_single && first <= last && !ug_is(tokens, first, "{ . ["))
        ug_wrap(tokens, first, last, "(__ulp_at_run_time(), ", ")");
}

void ug_unfold_local(struct ug_marker *marker, const struct ug_declaration *variables)
{
    struct ug_tokens *tokens = marker->tokens;
    int is_static = ug_specifier(tokens, variables, "static");
    int is_constexpr = ug_specifier(tokens, variables, "constexpr");
    if (!ug_may_round(tokens, variables) || variables->spaces ||
        ug_specifier(tokens, variables, "* &") ||
        ug_specifier(tokens, ug_owner(marker, variables->start), "constexpr"))
        return;
    bool is_constant = is_constexpr || ug_specifier(tokens, variables, "const");
    if (!is_constant || any_must_stay(marker, variables) ||
        (is_static && !can_be_automatic(marker, variables)) ||
        ug_repair_for(marker, UG_KEEP_LINE, variables->start, variables->last)) {
        if (is_static || any_must_stay(marker, variables))
            warn_if_rounded(marker, variables);
        return;
    }
    ug_replace(tokens, is_static, "");
    ug_replace(tokens, is_constexpr, ug_specifier(tokens, variables, "const") ? "" : "const");
    UG_EACH (declarator, variables->declarators)
        compute_at_run_time(tokens, declarator);
}

bool ug_starts_local_constant(const struct ug_tokens *tokens, int at)
{
    const char *specifiers = "const constexpr static";
    return ug_starts_statement(tokens, at) &&
           (ug_is(tokens, at, specifiers) ||
            (ug_is_name(tokens, at) && ug_is(tokens, at + 1, specifiers) &&
             !ug_is(tokens, at, "if")));
}
