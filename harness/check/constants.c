#include "harness/check/constants.h"

#include <math.h>
#include <mpfr.h>

#include "harness/check/trial.h"

struct ug_number ug_number_of(const struct ug_constant *constant)
{
    MPFR_DECL_INIT(value, 160);
    mpfr_strtofr(value, constant->text, NULL, 0, MPFR_RNDN);
    mpfr_abs(value, value, MPFR_RNDN);
    if (constant->reciprocal)
        mpfr_ui_div(value, 1, value, MPFR_RNDN);
    double high = mpfr_get_d(value, MPFR_RNDN);
    mpfr_sub_d(value, value, high, MPFR_RNDN);
    return (struct ug_number){constant, high, mpfr_get_d(value, MPFR_RNDN)};
}

static void add_numbers(struct ug_arena *arena, struct ug_numbers *numbers,
                        const struct ug_constants *constants, bool derived)
{
    UG_EACH (constant, *constants) {
        /* The numbers outlive the run, which a higher rung replaces. */
        struct ug_constant *kept = ug_copy(arena, constant, sizeof *constant);
        kept->text = ug_strdup(arena, constant->text);
        kept->place.file = ug_strdup(arena, constant->place.file);
        struct ug_number number = ug_number_of(kept);
        number.derived = derived;
        if (number.high > 0 && isfinite(number.high))
            UG_PUSH(arena, *numbers, number);
    }
}

struct ug_numbers ug_numbers_of(struct ug_inquiry *inquiry, enum ug_side side)
{
    struct ug_numbers numbers = {0};
    const struct ug_trial *trial = inquiry->exact[side];
    if (ug_outputs_of(trial)) {
        add_numbers(&inquiry->arena, &numbers, &trial->run.constants, false);
        add_numbers(&inquiry->arena, &numbers, &trial->run.derived, true);
    }
    return numbers;
}

double ug_relative_distance(const struct ug_number *a, const struct ug_number *b, bool reciprocal)
{
    double distance = reciprocal
                          ? fabs(fma(a->high, b->high, -1) + (a->high * b->low + a->low * b->high))
                          : fabs((a->high - b->high) + (a->low - b->low)) / b->high;
    return distance < 0x1p-100 ? 0 : distance;
}

bool ug_has_equal(const struct ug_numbers *list, const struct ug_number *number)
{
    UG_EACH (other, *list)
        if (ug_relative_distance(number, other, false) == 0 ||
            ug_relative_distance(number, other, true) == 0)
            return true;
    return false;
}

bool ug_is_matched(const struct ug_inquiry *inquiry, enum ug_side side,
                   const struct ug_number *number)
{
    UG_EACH (match, inquiry->matched) {
        struct ug_number value = ug_number_of(match);
        if (side == UG_PORT
                ? match->type == number->constant->type && match->bits == number->constant->bits
                : ug_has_equal(&(struct ug_numbers){&value, 1}, number))
            return true;
    }
    return false;
}

struct ug_constants ug_with_substitute(struct ug_arena *arena, struct ug_constants list,
                                       const struct ug_constant *literal, const char *text)
{
    struct ug_constants longer = {0};
    UG_EACH (item, list)
        if (item->type != literal->type || item->bits != literal->bits)
            UG_PUSH(arena, longer, *item);
    UG_PUSH(arena, longer, *literal)->text = text;
    return longer;
}
