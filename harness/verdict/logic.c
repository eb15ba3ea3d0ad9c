#include "harness/verdict/logic.h"

#include "harness/measure/thresholds.h"
#include "harness/verdict/findings.h"
#include "harness/verdict/requests.h"
#include "harness/verdict/rules.h"

static bool gap_has(const struct ug_conclusions *known,
                    bool (*test)(const struct ug_conclusions *known, size_t k, size_t i),
                    bool answer)
{
    const struct ug_comparison *sides = known->sides;
    for (size_t k = 0; k < sides->count; k++)
        for (size_t i = 0; i < sides->targets[k].count; i++)
            if (ug_differs(sides, k, ug_exact_port(sides), i) && test(known, k, i) == answer)
                return true;
    return false;
}

bool ug_throughout_gap(const struct ug_conclusions *known,
                       bool (*test)(const struct ug_conclusions *known, size_t k, size_t i))
{
    return !gap_has(known, test, false);
}

bool ug_anywhere_in_gap(const struct ug_conclusions *known,
                        bool (*test)(const struct ug_conclusions *known, size_t k, size_t i))
{
    return gap_has(known, test, true);
}

struct ug_finding *ug_report_gap(struct ug_ruling *ruling, enum ug_cause cause,
                                 struct ug_place place, const char *message)
{
    struct ug_arena *arena = ruling->arena;
    struct ug_comparison *sides = ug_revise(ruling);
    sides->answer = UG_GAP_REPORTED;
    size_t k = sides->gap.output, i = sides->gap.index;
    const struct ug_check *check = &sides->checks[k];
    const struct ug_array *port = &ug_exact_port(sides)[k], *want = sides->targets[k].stick.want;
    struct ug_finding *finding = UG_FIND(ruling, cause, place, "%s", message);
    const char *element = ug_point_at(ruling, finding, check, i);
    UG_NOTE(ruling, finding, "port", UG_NOWHERE, "%s = %s%s", element,
            ug_value_text(arena, port, i), sides->precision ? ", without rounding" : "");
    UG_NOTE(ruling, finding, check->golden ? "golden" : "original", UG_NOWHERE, "%s = %s", element,
            ug_value_text(arena, want, i));
    struct ug_marks marks = ug_mark_gap(arena, sides, k);
    const char *values = ug_describe_values(arena, &marks, port, want);
    UG_NOTE(ruling, finding, "pattern", UG_NOWHERE, "%s%s%s",
            ug_describe_marks(arena, check, &marks), values ? "; " : "", values ? values : "");
    return finding;
}

const char *ug_method_hint(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    const struct ug_comparison *sides = ruling->known.sides;
    return ug_format(ruling->arena, "`%s%.1e` %s %s settles it", ug_terms(given)->method_is,
                     2 * sides->gap.worst, ug_terms(given)->for_output,
                     sides->checks[sides->gap.output].name);
}

/* Both exact runs stand, so the gap that is left, or the lack of one, means something. */
void ug_rule_compared(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    ug_revise(ruling)->answer = given->known.sides->gap.count ? UG_GAP_OPEN : UG_GAP_NONE;
}

static bool is_same_set(const struct ug_target *target, const struct ug_array *port, double share)
{
    struct ug_arena scratch = {0};
    const uint8_t *selected = target->check->selected;
    struct ug_array ours = ug_array_sorted(&scratch, selected, port);
    struct ug_array theirs = ug_array_sorted(&scratch, selected, target->stick.want);
    bool same = true;
    for (size_t i = 0; same && i < target->count; i++)
        same = !ug_is_selected(target->check, i) ||
               (ug_is_unwritten(&ours, i) == ug_is_unwritten(&theirs, i) &&
                (ug_is_unwritten(&ours, i) ||
                 ug_distance(&ours, &theirs, i) <= share * target->stick.scale));
    ug_arena_free(&scratch);
    return same;
}

static void report_order(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    const struct ug_comparison *sides = ruling->known.sides;
    const char *name = sides->checks[sides->gap.output].name;
    bool same_sets = true;
    for (size_t k = 0; k < sides->count; k++)
        same_sets &= !sides->targets[k].follows_order ||
                     is_same_set(&sides->targets[k], &ug_exact_port(sides)[k], UG_SAME_VALUE);
    const char *message = UG_TEXT(
        ruling,
        same_sets ? "%s holds the original's values, but in the order in which %s happen to run"
                  : "even in exact arithmetic %s depends on the order of %s, so it has no one "
                    "right value",
        name, ug_contenders(given));
    ug_report_gap(ruling, same_sets ? UG_CAUSE_ORDER : UG_CAUSE_UNSETTLED, ug_launch_place(given),
                  message)
        ->hint = same_sets ? ug_terms(given)->unorder
                           : "checking an output that every order gives alike would settle it; "
                             "if this one should be such, that is a bug";
}

static bool follows_order(const struct ug_conclusions *known, size_t k, size_t i)
{
    (void)i;
    return known->sides->targets[k].follows_order;
}

void ug_rule_gap_from_order(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    struct ug_comparison *sides = ug_revise(ruling);
    const struct ug_trial *forward = sides->exact[UG_PORT];
    if (!forward->run.facts.atomics && !ug_first_with(&given->findings, UG_CAUSE_RACE))
        return;
    for (enum ug_order order = UG_ORDER_REVERSED; order <= UG_ORDER_SHUFFLED; order++) {
        struct ug_request request =
            ug_exact_run(given, "exact in order", UG_PORT, sides->working_precision);
        request.options.system = forward->request.options.system;
        request.number = request.options.order = order;
        const struct ug_trial *trial = ug_ask(given, ruling, request);
        for (size_t k = 0; ug_outputs_of(trial) && k < sides->count; k++) {
            struct ug_target *target = &sides->targets[k];
            target->follows_order |=
                ug_largest_distance(target, &trial->run.outputs[k], &forward->run.outputs[k]) >
                (ug_is_float(target->type) ? UG_SAME_VALUE * ug_scale_of(target) : 0);
        }
        ug_spend(ruling, trial);
    }
    if (!ug_must_wait(ruling) && ug_throughout_gap(&ruling->known, follows_order))
        report_order(given, ruling);
}

static bool is_stored_alike(const struct ug_conclusions *known, size_t k, size_t i)
{
    const struct ug_target *target = &known->sides->targets[k];
    const struct ug_array *port = &ug_exact_port(known->sides)[k];
    return ug_is_float(target->type) &&
           ug_encode(target->type, ug_array_at(port, i), 0, UG_NEAREST) ==
               ug_encode(target->type, ug_array_at(target->stick.want, i), 0, UG_NEAREST);
}

/* A radix sort goes by bits, and so leaves values that round alike in the order that they came. */
void ug_rule_gap_from_sorted_bits(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    const struct ug_comparison *sides = given->known.sides;
    if (!ug_throughout_gap(&given->known, is_stored_alike))
        return;
    double share = fmin(UG_SAME_VALUE, sides->gap.worst / UG_MUCH_NEARER);
    for (size_t k = 0; k < sides->count; k++)
        if (ug_mark_gap(ruling->arena, sides, k).count &&
            !is_same_set(&sides->targets[k], &ug_exact_port(sides)[k], share))
            return;
    ug_revise(ruling)->answer = UG_GAP_EXCUSED;
}

static bool is_from_bits(const struct ug_conclusions *known, size_t k, size_t i)
{
    const struct ug_target *target = &known->sides->targets[k];
    const struct ug_array *arrays[] = {&ug_exact_port(known->sides)[k], target->stick.want};
    bool flagged = false;
    for (size_t n = 0; n < UG_COUNT(arrays); n++)
        flagged |= arrays[n]->flags && arrays[n]->flags[i] & UG_FROM_BITS;
    return flagged && isnan(target->check->budget.method);
}

static struct ug_place first_loss(const struct ug_comparison *sides)
{
    for (int side = 0; side < UG_SIDE_COUNT; side++)
        if (sides->exact[side] && sides->exact[side]->run.losses.count)
            return sides->exact[side]->run.losses.items[0];
    return UG_NOWHERE;
}

void ug_rule_gap_from_bits(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    if (!ug_throughout_gap(&given->known, is_from_bits))
        return;
    struct ug_finding *finding =
        ug_report_gap(ruling, UG_CAUSE_BITS, first_loss(given->known.sides),
                      "the two sides differ, but only after a float was made from bits here, which "
                      "no precision improves");
    finding->hint =
        UG_TEXT(ruling, "if a gap of this size is meant, %s", ug_method_hint(given, ruling));
}

void ug_rule_gap_from_rounded_constant(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    const struct ug_findings *lists = given->evidence.rounded_constants;
    const struct ug_findings *rounded = &lists[lists[UG_PORT].count ? UG_PORT : UG_ORIGINAL];
    bool narrow = given->known.checked[UG_PORT]->run.facts.narrow_floats;
    double limit = UG_ROUNDED_CONSTANT_ULPS * ug_ulp(narrow ? UG_FLOAT : UG_DOUBLE, 1);
    if (!rounded->count || given->known.sides->gap.worst > limit)
        return;
    ug_report_gap(ruling, UG_CAUSE_LITERALS, rounded->items->place,
                  UG_TEXT(ruling, "the two sides differ slightly, and %s", rounded->items->message))
        ->hint = UG_TEXT(ruling, "to settle it, %s", rounded->items->hint);
}

static bool much_nearer(const struct ug_array *value, const struct ug_array *to,
                        const struct ug_array *than, size_t i)
{
    double near = ug_distance(value, to, i);
    return isfinite(near) && UG_MUCH_NEARER * near < ug_distance(value, than, i);
}

/* Whether each side as written shows its own exact value. */
static bool shows_as_written(const struct ug_conclusions *known, size_t k, size_t i)
{
    const struct ug_array *port = &ug_exact_port(known->sides)[k],
                          *want = known->sides->targets[k].stick.want;
    const struct ug_array *native = ug_outputs_of(known->sides->native);
    return much_nearer(&known->emulated->run.outputs[k], port, want, i) &&
           (!native || much_nearer(&native[k], want, port, i));
}

/* What is computed from the order of such keys is not exact. A gap is a bug all the same if it
 * shows as written, in more elements than can have changed places. */
void ug_rule_gap_from_tied_keys(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    const struct ug_comparison *sides = given->known.sides;
    uint64_t tied = 0, shown = 0;
    for (int side = 0; side < UG_SIDE_COUNT; side++)
        tied = UG_MAX(tied, sides->exact[side] ? sides->exact[side]->run.facts.tied_keys : 0);
    for (size_t k = 0; tied && k < sides->count; k++)
        for (size_t i = 0; i < sides->targets[k].count; i++)
            shown += ug_differs(sides, k, ug_exact_port(sides), i) &&
                     shows_as_written(&given->known, k, i);
    if (!tied || shown > tied)
        return;
    ug_report_gap(ruling, UG_CAUSE_BITS, ug_launch_place(given),
                  "the two sides differ, but floats are sorted by their bits, which no precision "
                  "improves, and some that differ round alike")
        ->hint = UG_TEXT(
        ruling,
        "keys in double, or fewer of them, would settle it; if a gap of this size is meant, %s",
        ug_method_hint(given, ruling));
}

static bool native_sides_with_port(const struct ug_conclusions *known, size_t k, size_t i)
{
    return much_nearer(&known->sides->native->run.outputs[k], &ug_exact_port(known->sides)[k],
                       known->sides->targets[k].stick.want, i);
}

static bool emulated_sides_with_original(const struct ug_conclusions *known, size_t k, size_t i)
{
    return much_nearer(&known->emulated->run.outputs[k], known->sides->targets[k].stick.want,
                       &ug_exact_port(known->sides)[k], i);
}

/* Code such as (x + 0x1p23f) - 0x1p23f, or a loop that halves an epsilon, means its rounding. Its
 * exact run is then far from what it gives as written, which is what the other side computes. */
void ug_rule_gap_from_meant_rounding(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    const struct ug_conclusions *known = &given->known;
    if (ug_outputs_fit(known->sides, ug_exact_port(known->sides)))
        return;
    bool original =
        ug_outputs_of(known->sides->native) && ug_throughout_gap(known, native_sides_with_port);
    if (!original && !(ug_outputs_fit(known->sides, known->emulated->run.outputs) &&
                       ug_throughout_gap(known, emulated_sides_with_original)))
        return;
    ug_report_gap(ruling, UG_CAUSE_REFERENCE,
                  original ? given->subject->code[UG_ORIGINAL].run_place : ug_launch_place(given),
                  original ? "the port agrees with the original as written, but the original's "
                             "result depends on its rounding, and changes in exact arithmetic"
                           : "the port as written agrees with the original, but its result depends "
                             "on its rounding, and changes in exact arithmetic")
        ->hint = "spelling out the rounding that is meant (rint, an integer loop count, a literal "
                 "epsilon) would settle it";
}

void ug_rule_logic(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    const struct ug_comparison *sides = given->known.sides;
    const struct ug_check *check = &sides->checks[sides->gap.output];
    double worst = sides->gap.worst;
    const char *size =
        !sides->precision ? ""
        : worst >= UG_BOUNDLESS
            ? " however high the precision"
            : UG_TEXT(ruling, " by %.2g of its scale, however high the precision", worst);
    ug_report_gap(
        ruling, UG_CAUSE_LOGIC, ug_launch_place(given),
        UG_TEXT(ruling, "the port and the %s compute different things: %s differs%s",
                check->golden ? "golden array's source" : ug_title_of_original(given->subject),
                check->name, size))
        ->hint = UG_TEXT(
        ruling, "either side may be the wrong one; if the difference is meant, %s bounds it",
        ug_terms(given)->method_here);
    ruling->lead = UG_LEAD_GAP;
}

/* `method` is a share of the scale, and cannot vouch for an element that it would swallow whole. */
void ug_rule_method_over_elements(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    const struct ug_comparison *sides = given->known.sides;
    for (size_t k = 0; k < sides->count && !ruling->findings.count; k++) {
        const struct ug_target *target = &sides->targets[k];
        size_t lost = 0, first = 0;
        for (size_t i = 0; !isnan(target->check->budget.method) && i < target->count; i++) {
            double gap = ug_distance(&ug_exact_port(sides)[k], target->stick.want, i);
            if (ug_is_compared(target, i) && gap > ug_allowed_error(&target->stick, i) &&
                gap > UG_UNSTABLE_ERROR * fabs(ug_array_at(target->stick.want, i)) && !lost++)
                first = i;
        }
        if (!ug_too_many_over(&target->stick, lost))
            continue;
        struct ug_finding *finding = UG_FIND(
            ruling, UG_CAUSE_TOLERANCE, target->check->place,
            "without rounding, %zu small elements of %s are over budget and wrong in every digit; "
            "%s allows that, but so it would a bug",
            lost, target->check->name, ug_terms(given)->method);
        ug_point_at(ruling, finding, target->check, first);
        finding->hint = UG_TEXT(ruling, "an `abs` or `norm` budget that covers %s would settle it",
                                ug_terms(given)->method);
    }
}

/* Rounding is measured from the port's own exact result where a golden array agrees with it, since
 * it has more digits, and where the case allows the difference. */
void ug_rule_agreement(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    struct ug_comparison *sides = ug_revise(ruling);
    bool allowed = sides->answer == UG_GAP_REPORTED, compared = ug_logic_compared(given);
    for (size_t k = 0; k < sides->count; k++) {
        struct ug_target *target = &sides->targets[k];
        const struct ug_array *port = &ug_exact_port(sides)[k];
        double method = target->check->budget.method;
        if (compared && method > UG_FAINT_GAP)
            UG_REMARK(ruling, "the two methods differ by %.2g of the scale of %s; %s allows %.2g",
                      ug_largest_distance(target, port, target->stick.want) / ug_scale_of(target),
                      target->check->name, ug_terms(given)->method, method);
        if (allowed || (target->check->golden && isnan(method)))
            ug_set_reference(target, port);
    }
    UG_EACH (loss, sides->exact[UG_PORT]->run.losses)
        UG_WARN(ruling, UG_CAUSE_ROUNDED_VALUE, *loss,
                "a float made from bits is used here, so its precision was not raised");
    if (allowed)
        UG_REMARK(ruling, "errors are measured from the port's own exact result, since the case "
                          "allows it to differ from the original");
    if (!compared && ug_terms(given)->no_original)
        UG_REMARK(ruling, "%s", ug_terms(given)->no_original);
}
