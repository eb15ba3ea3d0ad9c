#include "harness/case/steering.h"

#include <math.h>

/* Arithmetic around a draw could round a closer double onto the end that is excluded. */
#define OPEN_END_MARGIN 0x1p-30

struct ug_steering ug_repeat_pins(struct ug_arena *arena, const struct ug_steering *steering,
                                  size_t every)
{
    enum { REACH = 4096 };
    struct ug_steering repeated = {0};
    UG_EACH (pins, *steering) {
        struct ug_pins more = {pins->name, pins->number, UG_MAX(pins->count, REACH)};
        more.values = UG_NEW(arena, double, more.count);
        for (size_t i = 0; i < more.count; i++) {
            double own = i < pins->count ? pins->values[i] : NAN;
            more.values[i] = isnan(own) && i >= every ? more.values[i - every] : own;
        }
        UG_PUSH(arena, repeated, more);
    }
    return repeated;
}

struct ug_pins *ug_pins_for(const struct ug_steering *steering, const char *name, size_t number)
{
    UG_EACH (pins, *steering)
        if (pins->number == number && strcmp(pins->name, name) == 0)
            return pins;
    return NULL;
}

static double *unknown(struct ug_arena *arena, size_t count)
{
    double *values = UG_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = NAN;
    return values;
}

struct ug_drawn *ug_drawn_open(const struct ug_helm *helm, size_t number, bool is_whole)
{
    struct ug_drawn *drawn = ug_copy(helm->arena, &helm->model, sizeof *drawn);
    drawn->name = ug_strdup(helm->arena, drawn->name);
    drawn->number = number;
    drawn->type = is_whole ? UG_INT64 : ug_is_float(drawn->type) ? drawn->type : UG_DOUBLE;
    drawn->values = unknown(helm->arena, drawn->count);
    drawn->low = unknown(helm->arena, drawn->count);
    drawn->high = unknown(helm->arena, drawn->count);
    drawn->pins = ug_pins_for(helm->steering, drawn->name, number);
    return *UG_PUSH(helm->arena, *helm->all, drawn);
}

static double rounded(enum ug_type type, double value, enum ug_rounding mode)
{
    if (type == UG_INT64)
        return mode == UG_UP ? ceil(value) : mode == UG_DOWN ? floor(value) : rint(value);
    return ug_decode(type, ug_encode(type, value, 0, mode));
}

double ug_drawn_step(const struct ug_drawn *drawn, double value, int steps)
{
    value = rounded(drawn->type, value, UG_NEAREST);
    for (int k = 0; k < UG_MAX(steps, -steps); k++)
        value =
            rounded(drawn->type, nextafter(value, steps * INFINITY), steps > 0 ? UG_UP : UG_DOWN);
    return value;
}

/* The ends are values of the buffer's type, so that its cast keeps a pin within them. */
double ug_steer(struct ug_drawn *drawn, size_t i, double a, double b, double natural)
{
    if (i && drawn->stated[0] == a && drawn->stated[1] == b && !isnan(drawn->low[i - 1])) {
        drawn->low[i] = drawn->low[i - 1];
        drawn->high[i] = drawn->high[i - 1];
    } else {
        double last = a == b ? b : nextafter(b - (b - a) * OPEN_END_MARGIN, a);
        last = drawn->type == UG_INT64 ? b - 1 : last;
        drawn->low[i] = rounded(drawn->type, fmin(a, last), UG_UP);
        drawn->high[i] = rounded(drawn->type, fmax(a, last), UG_DOWN);
        drawn->stated[0] = a;
        drawn->stated[1] = b;
    }
    double pin = drawn->pins && i < drawn->pins->count ? drawn->pins->values[i] : NAN;
    if (!(drawn->low[i] <= drawn->high[i]) || !isfinite(drawn->high[i] - drawn->low[i])) {
        drawn->low[i] = drawn->high[i] = natural;
        drawn->stated[0] = NAN;
    }
    if (isnan(pin))
        return drawn->values[i] = natural;
    /* The end that is included may lie between two values of the type. */
    if (pin == a)
        return drawn->values[i] = pin;
    pin = drawn->type == UG_INT64 ? rint(pin) : pin;
    return drawn->values[i] = fmin(fmax(pin, drawn->low[i]), drawn->high[i]);
}
