#include "harness/sweep/points.h"

#include <math.h>
#include <stdlib.h>

#include "harness/case/draw.h"

/* Values of ordinary size have at most this exponent, or its negative. */
enum { ORDINARY_EXPONENT = 12 };

static uint64_t sign_bit(enum ug_type type)
{
    return 1ULL << (8 * ug_types[type].size - 1);
}

static uint64_t last_rank(enum ug_type type)
{
    return 2 * sign_bit(type) - 1;
}

static uint64_t rank_rounded(enum ug_type type, double value, enum ug_rounding mode)
{
    uint64_t bits = ug_encode(type, value, 0, mode);
    return bits & sign_bit(type) ? ~bits & last_rank(type) : bits | sign_bit(type);
}

uint64_t ug_rank_of(enum ug_type type, double value)
{
    return rank_rounded(type, value, UG_NEAREST);
}

double ug_value_at(enum ug_type type, uint64_t rank)
{
    return ug_decode(type, rank & sign_bit(type) ? rank ^ sign_bit(type) : ~rank & last_rank(type));
}

size_t ug_binade_of(enum ug_type type, double value)
{
    return ug_rank_of(type, value) >> (ug_types[type].precision - 1);
}

size_t ug_binade_count(enum ug_type type)
{
    return 4 * ((size_t)ug_types[type].max_exponent + 1);
}

struct ug_span ug_span_of(enum ug_type type, struct ug_interval interval)
{
    if (interval.low == -INFINITY && interval.high == INFINITY)
        return (struct ug_span){0, last_rank(type)};
    return (struct ug_span){rank_rounded(type, interval.low, UG_UP),
                            rank_rounded(type, interval.high, UG_DOWN)};
}

static bool holds(struct ug_span span, uint64_t rank)
{
    return rank >= span.first && rank <= span.last;
}

static long double length(struct ug_span span)
{
    return (long double)(span.last - span.first) + 1;
}

bool ug_domain_fits(const struct ug_domain *domain, size_t count)
{
    return length(domain->x) * length(domain->y) <= count;
}

static void add(struct ug_arena *arena, const struct ug_domain *domain, struct ug_points *points,
                uint64_t x, uint64_t y)
{
    if (holds(domain->x, x) && holds(domain->y, y))
        UG_PUSH(
            arena, *points,
            (struct ug_sweep_point){ug_value_at(domain->type, x), ug_value_at(domain->type, y)});
}

struct ug_points ug_every_point(struct ug_arena *arena, const struct ug_domain *domain)
{
    struct ug_points points = {0};
    for (uint64_t x = 0; x <= domain->x.last - domain->x.first; x++)
        for (uint64_t y = 0; y <= domain->y.last - domain->y.first; y++)
            add(arena, domain, &points, domain->x.first + x, domain->y.first + y);
    return points;
}

enum { SPECIAL_COUNT = 18 };

static void list_specials(enum ug_type type, struct ug_span span, uint64_t ranks[SPECIAL_COUNT])
{
    double largest = ug_value_at(type, ug_rank_of(type, INFINITY) - 1);
    double least_normal = ldexp(1, 1 - ug_types[type].max_exponent);
    const double sizes[] = {0, ug_ulp(type, 0), least_normal, 1, 2, largest, INFINITY, NAN};
    for (size_t k = 0; k < UG_COUNT(sizes); k++) {
        *ranks++ = ug_rank_of(type, sizes[k]);
        *ranks++ = ug_rank_of(type, -sizes[k]);
    }
    *ranks++ = span.first;
    *ranks = span.last;
}

/* Each call is a new draw. */
static double fraction(struct ug_draw *draw)
{
    draw->number++;
    return ug_draw_uniform(draw, 0, 1);
}

/* Somewhere in part k of `parts` equal ones. */
static uint64_t rank_in_part(struct ug_span span, size_t k, size_t parts, struct ug_draw *draw)
{
    long double share = (k + (long double)fraction(draw) + 0x1p-53L * fraction(draw)) / parts;
    return span.first + (uint64_t)fminl(length(span) * share, length(span) - 1);
}

/* Where the bit patterns are spread evenly, few fall where programs spend their time. */
static uint64_t ordinary_rank(enum ug_type type, struct ug_span span, struct ug_draw *draw)
{
    double low = ug_value_at(type, span.first), high = ug_value_at(type, span.last);
    double value = low + (high - low) * fraction(draw);
    if (!isfinite(value) || fraction(draw) < 0.5) {
        value = ldexp(1 + fraction(draw), (int)floor(ORDINARY_EXPONENT * (2 * fraction(draw) - 1)));
        value = fraction(draw) < 0.5 ? value : -value;
    }
    uint64_t rank = ug_rank_of(type, value);
    return holds(span, rank) ? rank : rank_in_part(span, 0, 1, draw);
}

static int by_bits(const void *a, const void *b)
{
    return memcmp(a, b, 2 * sizeof(double));
}

static struct ug_points distinct(struct ug_points points)
{
    if (!points.count)
        return points;
    qsort(points.items, points.count, sizeof *points.items, by_bits);
    size_t kept = 1;
    for (size_t k = 1; k < points.count; k++)
        if (by_bits(&points.items[k], &points.items[kept - 1]) != 0)
            points.items[kept++] = points.items[k];
    points.count = kept;
    return points;
}

struct ug_points ug_sample_points(struct ug_arena *arena, const struct ug_domain *domain,
                                  size_t count)
{
    struct ug_points points = {0};
    uint64_t xs[SPECIAL_COUNT], ys[SPECIAL_COUNT];
    list_specials(domain->type, domain->x, xs);
    list_specials(domain->type, domain->y, ys);
    for (size_t k = 0; k < (size_t)SPECIAL_COUNT * SPECIAL_COUNT; k++)
        add(arena, domain, &points, xs[k / SPECIAL_COUNT], ys[k % SPECIAL_COUNT]);
    size_t spread = (count + 1) / 2;
    for (size_t k = 0; k < count; k++) {
        struct ug_draw draw = {domain->seed, 0, k};
        uint64_t x = k < spread ? rank_in_part(domain->x, k, spread, &draw)
                                : ordinary_rank(domain->type, domain->x, &draw);
        uint64_t y = k % 2 ? rank_in_part(domain->y, 0, 1, &draw)
                           : ordinary_rank(domain->type, domain->y, &draw);
        add(arena, domain, &points, x, y);
    }
    return distinct(points);
}

static uint64_t rank_near(enum ug_type type, struct ug_span span, double centre,
                          struct ug_draw *draw)
{
    uint64_t rank = ug_rank_of(type, centre);
    int scale = 4 + (int)(fraction(draw) * (ug_types[type].precision - 3));
    uint64_t near = rank + (uint64_t)(int64_t)ldexp(2 * fraction(draw) - 1, scale);
    return holds(span, near) ? near : rank;
}

struct ug_points ug_points_around(struct ug_arena *arena, const struct ug_domain *domain,
                                  struct ug_points centres, size_t count, int round)
{
    struct ug_points points = {0};
    for (size_t k = 0; centres.count && k < count; k++) {
        const struct ug_sweep_point *centre = &centres.items[k % centres.count];
        struct ug_draw draw = {domain->seed, 1 + round, k};
        uint64_t x = rank_near(domain->type, domain->x, centre->x, &draw);
        add(arena, domain, &points, x, rank_near(domain->type, domain->y, centre->y, &draw));
    }
    return distinct(points);
}
