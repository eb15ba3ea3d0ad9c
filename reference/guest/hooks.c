/* reference/guest/hooks.c: answers the calls of base/hooks.h. */
#include "reference/guest/accesses.h"
#include "reference/guest/arithmetic.h"
#include "reference/guest/brackets.h"
#include "reference/guest/calls.h"
#include "reference/guest/centres.h"
#include "reference/guest/endings.h"
#include "reference/guest/filler.h"
#include "reference/guest/marks.h"
#include "reference/guest/readings.h"
#include "reference/guest/session.h"
#include "reference/guest/shadow.h"
#include "reference/guest/shortcuts.h"
#include "reference/guest/survey.h"
#include "reference/number/literals.h"

_Static_assert((int)UG_HOOK_LITERAL == UG_TAG_LITERAL && (int)UG_HOOK_LOST == UG_TAG_LOST &&
                   (int)UG_HOOK_DOUBLE == UG_DOUBLE,
               "the plugin's numbers are the executor's");

// NOLINTBEGIN(bugprone-reserved-identifier): see base/hooks.h

static ug_tag load(struct ug_hook_site *site, const void *address)
{
    if (!ug_host_touches(site, address, ug_size_of_hook(site->type), false) ||
        site->type > UG_HOOK_QUAD)
        return 0;
    struct ug_cell value = ug_shadow_value(address, site->type);
    ug_tag mark =
        ug_guest.follows_unwritten ? ug_marked_load(site, address, site->type, value.tag) : 0;
    if (mark || ug_guest.follows_marks)
        return mark;
    if (!site->is_wanted && (ug_guest.is_wide || !value.tag))
        return value.tag;
    struct ug_host_statement *statement = ug_statement_of(site);
    if (!statement->is_prepared) {
        ug_find_taps(statement);
        site->is_wanted = statement->reading;
        statement->is_prepared = true;
    }
    if (statement->reading)
        ug_read_load(statement, value);
    return ug_guest.brief.surveys ? ug_survey_load(site, statement, value) : value.tag;
}

__attribute__((noinline)) static ug_tag hook_load(struct ug_hook_site *site, const void *address)
{
    ug_begin_hook();
    ug_tag tag = load(site, address);
    ug_end_hook();
    return tag;
}

uint32_t __ulp_load(struct ug_hook_site *site, const void *address)
{
    ug_tag tag;
    return ug_load_quickly(site, address, &tag) ? tag : hook_load(site, address);
}

__attribute__((noinline)) static void hook_store(struct ug_hook_site *site, void *address,
                                                 uint64_t bits, uint32_t tag)
{
    unsigned size = ug_size_of_hook(site->type);
    ug_begin_hook();
    site->is_wanted = ug_guest.is_wide;
    if (ug_host_touches(site, address, size, true))
        (ug_guest.is_wide ? ug_shadow_store : ug_marked_store)(address, size,
                                                               (struct ug_cell){bits, tag});
    ug_end_hook();
}

void __ulp_store(struct ug_hook_site *site, void *address, uint64_t bits, uint32_t tag)
{
    if (!ug_store_quickly(site, address, (struct ug_cell){bits, tag}))
        hook_store(site, address, bits, tag);
}

void __ulp_copy(struct ug_hook_site *site, void *to, const void *from, uint64_t size)
{
    ug_begin_hook();
    if (ug_host_touches(site, from, from ? size : 0, false) &&
        ug_host_touches(site, to, size, true)) {
        if (from) {
            ug_shadow_copy(to, from, size);
            ug_vouch_for_copy(to, from, size);
        } else {
            ug_shadow_clear(to, size);
        }
    }
    ug_end_hook();
}

static struct ug_host_statement *prepare(struct ug_hook_site *site)
{
    struct ug_host_statement *statement = ug_statement_of(site);
    if (statement->is_prepared)
        return statement;
    ug_read_operation(site, statement);
    ug_find_taps(statement);
    ug_find_centre(statement);
    bool is_tapped = statement->reading || statement->test || statement->centre;
    bool has_floats = ug_is_float(statement->op.type) || ug_is_float(statement->op.from);
    site->is_wanted =
        (ug_guest.is_wide && has_floats) || ug_is_directed(site, statement) || is_tapped;
    statement->op.site = statement->line;
    if (!is_tapped)
        ug_find_shortcut(site, statement);
    statement->is_prepared = true;
    return statement;
}

/* That the two sides cancel is what is asked, and no tie that more bits must settle. */
static struct ug_cell operate_in_test(const struct ug_hook_site *site,
                                      struct ug_host_statement *statement, uint64_t as_written,
                                      const struct ug_cell x[3])
{
    struct ug_run_facts before = ug_guest.account.run.facts;
    struct ug_cell result = ug_operate_anew(site, statement, as_written, x);
    ug_guest.account.run.facts = before;
    return result;
}

static struct ug_cell meet(struct ug_host_statement *statement, struct ug_cell result,
                           const struct ug_cell operands[2])
{
    const struct ug_tap *tap = &ug_guest.account.readings.items[statement->reading - 1].tap;
    struct ug_cell x[] = {operands[0], operands[1]};
    bool is_found = !tap->bracket.step || ug_take_centre(statement, &tap->bracket, x);
    /* What a kernel should have written in place, and did not, is still the host's. */
    bool is_skipped = tap->is_in_place && !ug_surveyed(x[tap->operand].tag);
    return ug_read_meeting(
        statement, result, x,
        is_found && (!ug_guest.brief.surveys || is_skipped || ug_survey_relates(x, tap->operand)));
}

static ug_hook_result operate(struct ug_hook_site *site, uint64_t as_written,
                              const struct ug_cell x[3])
{
    ug_begin_hook();
    struct ug_host_statement *statement = prepare(site);
    struct ug_cell result = {as_written};
    bool surveys = ug_guest.brief.surveys;
    if (ug_is_directed(site, statement))
        result.bits = ug_operate_anew(site, statement, as_written, x).bits;
    if (ug_guest.is_wide) {
        result = statement->reading || statement->test
                     ? operate_in_test(site, statement, as_written, x)
                     : ug_operate_anew(site, statement, as_written, x);
    } else {
        if (surveys && (ug_surveyed(x[0].tag) | ug_surveyed(x[1].tag) | ug_surveyed(x[2].tag)))
            result.tag = ug_survey_operation(statement, x);
        ug_tag mark = ug_marked_operation(site, statement, x);
        result.tag = mark ? mark : result.tag;
    }
    if (surveys)
        ug_seek_brackets(site, statement, x, as_written);
    if (statement->centre)
        ug_keep_centre(statement, x, result);
    if (statement->reading)
        result = meet(statement, result, x);
    if (statement->test)
        result = ug_read_test(statement, result, x);
    ug_end_hook();
    return (ug_hook_result)result.tag << 64 | result.bits;
}

__attribute__((noinline)) static ug_hook_result operate_on_two(struct ug_hook_site *site,
                                                               uint64_t result, uint64_t a,
                                                               uint32_t a_tag, uint64_t b,
                                                               uint32_t b_tag)
{
    return operate(site, result, (struct ug_cell[3]){{a, a_tag}, {b, b_tag}});
}

ug_hook_result __ulp_operate(struct ug_hook_site *site, uint64_t result, uint64_t a, uint32_t a_tag,
                             uint64_t b, uint32_t b_tag)
{
    const struct ug_host_statement *statement = ug_with_shortcut(site);
    if (statement) {
        struct ug_cell wide =
            statement->shortcut(ug_guest_machine()->numbers, &statement->op,
                                (struct ug_cell){a, a_tag}, (struct ug_cell){b, b_tag});
        return (ug_hook_result)wide.tag << 64 | wide.bits;
    }
    /* Most calls in an IEEE run are only for a literal's tag. */
    if (!site->is_wanted && !ug_guest.is_wide && (a_tag | b_tag) <= UG_HOOK_LOST)
        return result;
    return operate_on_two(site, result, a, a_tag, b, b_tag);
}

ug_hook_result __ulp_operate3(struct ug_hook_site *site, uint64_t result,
                              const struct ug_hook_value operands[3])
{
    struct ug_cell x[3];
    for (int k = 0; k < 3; k++)
        x[k] = (struct ug_cell){operands[k].bits, operands[k].tag};
    return operate(site, result, x);
}

void __ulp_before(struct ug_hook_site *site, const void *callee, struct ug_hook_value *values,
                  uint32_t count)
{
    ug_begin_hook();
    ug_before_call(site, callee, values, count);
    ug_end_hook();
}

void __ulp_after(struct ug_hook_site *site, struct ug_hook_value *values, uint32_t count)
{
    ug_begin_hook();
    ug_after_call(site, values, count);
    ug_end_hook();
}

void __ulp_fresh(void *start, uint64_t size, const char *name, uint64_t element_size)
{
    ug_fill_variable(start, size, name, element_size);
}

void __ulp_outside(struct ug_hook_site *site, const struct ug_hook_object *object,
                   const void *address, uint64_t size, uint32_t writes)
{
    ug_begin_hook();
    ug_may_leave(site, object, address, size, writes);
    ug_end_hook();
}

void __ulp_turn(struct ug_hook_site *site, uint64_t turns, uint64_t change)
{
    ug_begin_hook();
    ug_mind_turns(site, turns, change);
    ug_end_hook();
}

void __ulp_integers(struct ug_hook_site *site, uint32_t sign, int32_t a, int32_t b)
{
    ug_begin_hook();
    ug_mind_integers(site, sign, a, b);
    ug_end_hook();
}

// NOLINTEND(bugprone-reserved-identifier)
