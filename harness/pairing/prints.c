/* harness/pairing/prints.c: the numbers that two programs print or write, in order. */
#include <stdlib.h>

#include "harness/pairing/printed.h"
#include "harness/pairing/ways.h"

/* A number is a time if it changes when the clock runs this much faster. */
enum { OTHER_PACE = 1009 };

static int in_order(const void *a, const void *b)
{
    uint32_t x = ug_datum_printed(*(const struct ug_number_printed *)a)->aside,
             y = ug_datum_printed(*(const struct ug_number_printed *)b)->aside;
    return (x > y) - (x < y);
}

/* The run in MPFR may print more than those as written. The rest go as their last. */
static bool is_time(struct ug_values_read written, struct ug_values_read hurried, size_t i)
{
    size_t count = UG_MIN(written.count, hurried.count);
    return count &&
           written.items[UG_MIN(i, count - 1)].bits != hurried.items[UG_MIN(i, count - 1)].bits;
}

static bool list_numbers(struct ug_plan *plan, enum ug_side side, struct ug_printout *numbers,
                         struct ug_error *err)
{
    struct ug_acquaintance *twin = &plan->twins[side];
    struct ug_brief brief = twin->brief;
    struct ug_twin_run hurried;
    brief.options = ug_plan_options(plan, UG_SYSTEM_IEEE);
    brief.pace = OTHER_PACE;
    bool ran = ug_pay_visit(plan->venue, side, brief, &hurried, err);
    UG_EACH (reading, twin->exact.account.readings) {
        struct ug_values_read written =
            ug_burst_of(ug_reading_of(&twin->written, reading->tap.key), 0, 0);
        struct ug_values_read other = ug_burst_of(ug_reading_of(&hurried, reading->tap.key), 0, 0);
        for (size_t i = 0; i < reading->values[0].count; i++)
            if (!is_time(written, other, i) && !(reading->values[0].items[i].flags & UG_NO_FLOAT))
                UG_PUSH(&plan->arena, *numbers, (struct ug_number_printed){reading, i});
    }
    if (numbers->count)
        qsort(numbers->items, numbers->count, sizeof *numbers->items, in_order);
    ug_arena_free(&hurried.arena);
    return ran;
}

static bool is_float(struct ug_number_printed number)
{
    return ug_is_float(number.reading->tap.type);
}

static struct ug_printout only(struct ug_arena *arena, struct ug_printout numbers, bool floats)
{
    struct ug_printout chosen = {0};
    UG_EACH (number, numbers)
        if (is_float(*number) == floats)
            UG_PUSH(arena, chosen, *number);
    return chosen;
}

static enum ug_type type_as_written(const struct ug_plan *plan, enum ug_side side,
                                    struct ug_number_printed number)
{
    const struct ug_reading *written =
        ug_reading_of(&plan->twins[side].written, number.reading->tap.key);
    return written ? ug_type_before_promotion(written, 0) : number.reading->tap.type;
}

static void extend(struct ug_plan *plan, struct ug_dictionary *types, struct ug_strand *strand,
                   enum ug_side side, struct ug_number_printed number)
{
    uint64_t key = number.reading->tap.key;
    uint32_t *known = ug_dictionary_at(&plan->arena, &types[side], &key, sizeof key);
    *known = *known ? *known : 1 + type_as_written(plan, side, number);
    enum ug_type type = *known - 1;
    strand->type = !strand->segments.count || strand->type == type  ? type
                   : ug_is_float(type) || ug_is_float(strand->type) ? UG_DOUBLE
                                                                    : UG_INT64;
    ug_extend_strand(&plan->arena, strand, (struct ug_segment){key, 0, number.index, 1});
}

/* An output for each place where the port prints. */
static bool pair(struct ug_plan *plan, const struct ug_printout numbers[UG_SIDE_COUNT],
                 struct ug_error *err)
{
    if (!ug_align_crowds(numbers, err))
        return false;
    struct ug_dictionary outputs = {0}, types[UG_SIDE_COUNT] = {0};
    for (size_t i = 0; i < numbers[UG_PORT].count; i++) {
        struct ug_number_printed ours = numbers[UG_PORT].items[i],
                                 theirs = numbers[UG_ORIGINAL].items[i];
        const struct ug_tap *tap = &ours.reading->tap;
        uint32_t *number = ug_dictionary_at(&plan->arena, &outputs, &tap->key, sizeof tap->key);
        if (!*number)
            *number = (uint32_t)(ug_plan_output(plan, tap) - plan->outputs.items) + 1;
        struct ug_planned *output = &plan->outputs.items[*number - 1];
        output->count++;
        extend(plan, types, &output->strands[UG_PORT], UG_PORT, ours);
        extend(plan, types, &output->strands[UG_ORIGINAL], UG_ORIGINAL, theirs);
        for (int side = 0; side < UG_SIDE_COUNT && is_float(ours) != is_float(theirs); side++)
            output->strands[side].type = UG_DOUBLE;
        plan->has_gap |= ug_printed_differ(ours, theirs);
    }
    return true;
}

static bool refuse(const struct ug_printout floats[UG_SIDE_COUNT], struct ug_error *err)
{
    enum ug_side longer = floats[UG_PORT].count > floats[UG_ORIGINAL].count ? UG_PORT : UG_ORIGINAL;
    size_t i = 0;
    while (i < floats[!longer].count &&
           !ug_printed_differ(floats[UG_PORT].items[i], floats[UG_ORIGINAL].items[i]))
        i++;
    return ug_fail(
        err, UG_CAUSE_REFERENCE, floats[longer].items[i].reading->tap.place,
        "the port prints or writes %zu floats and the original %zu, times aside, so they "
        "cannot be paired; the first %zu agree, and the next is printed here",
        floats[UG_PORT].count, floats[UG_ORIGINAL].count, i);
}

static bool have_same_kinds(const struct ug_printout numbers[UG_SIDE_COUNT])
{
    for (size_t i = 0; i < numbers[UG_PORT].count; i++)
        if (is_float(numbers[UG_PORT].items[i]) != is_float(numbers[UG_ORIGINAL].items[i]))
            return false;
    return true;
}

static bool pair_all(struct ug_plan *plan, const struct ug_printout all[UG_SIDE_COUNT],
                     struct ug_error *err)
{
    struct ug_printout floats[UG_SIDE_COUNT], integers[UG_SIDE_COUNT];
    for (int side = 0; side < UG_SIDE_COUNT; side++) {
        floats[side] = only(&plan->arena, all[side], true);
        integers[side] = only(&plan->arena, all[side], false);
    }
    bool floats_match = floats[UG_PORT].count == floats[UG_ORIGINAL].count;
    if (all[UG_PORT].count == all[UG_ORIGINAL].count && (!floats_match || have_same_kinds(all)))
        return pair(plan, all, err);
    if (!floats_match)
        return refuse(floats, err);
    if (!pair(plan, floats, err))
        return false;
    if (integers[UG_PORT].count == integers[UG_ORIGINAL].count)
        return pair(plan, integers, err);
    ug_finding_add(&plan->result->arena, &plan->result->warnings, UG_CAUSE_COVERAGE, UG_NOWHERE,
                   "the port prints %zu integers and the original %zu, so no integer was compared",
                   integers[UG_PORT].count, integers[UG_ORIGINAL].count)
        ->hint = "have both print the same things";
    return true;
}

/* How near the two come to having as many numbers of each kind. */
static int fit_of(struct ug_arena *arena, struct ug_printout ours, struct ug_printout theirs)
{
    return 2 * (only(arena, ours, true).count == only(arena, theirs, true).count) +
           (ours.count == theirs.count);
}

/* A kernel may print results, or only notes that the original has no part in. */
static void choose_kernels_prints(struct ug_plan *plan, struct ug_printout numbers[UG_SIDE_COUNT])
{
    struct ug_result *result = plan->result;
    struct ug_printout hosts = {0};
    const struct ug_tap *kernels = NULL;
    UG_EACH (number, numbers[UG_PORT])
        if (number->reading->tap.format)
            kernels = &number->reading->tap;
        else
            UG_PUSH(&plan->arena, hosts, *number);
    if (kernels && fit_of(&plan->arena, hosts, numbers[UG_ORIGINAL]) >
                       fit_of(&plan->arena, numbers[UG_PORT], numbers[UG_ORIGINAL])) {
        numbers[UG_PORT] = hosts;
        ug_finding_add(
            &result->arena, &result->warnings, UG_CAUSE_COVERAGE, kernels->place,
            "what kernels print was not compared: the original prints as much as the host alone");
    } else if (kernels && plan->venue->means.device) {
        ug_finding_add(
            &result->arena, &result->warnings, UG_CAUSE_COVERAGE, kernels->place,
            "what kernels print was compared only as it is emulated, and not on the GPU");
    }
}

static bool writes_untyped(const struct ug_twin_run *visit)
{
    UG_EACH (reading, visit->account.readings)
        if (reading->tap.type == UG_TYPE_COUNT)
            return true;
    return false;
}

bool ug_pair_prints(struct ug_plan *plan, struct ug_error *err)
{
    struct ug_printout numbers[UG_SIDE_COUNT] = {0};
    for (int side = 0; side < UG_SIDE_COUNT; side++) {
        struct ug_acquaintance *twin = &plan->twins[side];
        twin->brief.widens_parsed = plan->twins[!side].checked.account.parsed_doubles &&
                                    !plan->twins[!side].checked.account.parsed_floats;
        if ((writes_untyped(&twin->checked) && !ug_plan_types(plan, side, err)) ||
            !ug_plan_read(plan, side, err) || !list_numbers(plan, side, &numbers[side], err))
            return false;
        if (!ug_visit_ended(&twin->exact))
            return true;
    }
    choose_kernels_prints(plan, numbers);
    if (!pair_all(plan, numbers, err))
        return false;
    return plan->outputs.count ||
           ug_fail(err, UG_CAUSE_REFERENCE,
                   (struct ug_place){ug_main_file(plan->venue->program->sides)},
                   "the port and the original print or write no numbers that can be paired");
}
