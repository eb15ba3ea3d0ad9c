/* harness/sweep/points.h: which inputs a sweep tries. */
#pragma once
#include "harness/sweep/spec.h"

/* A value's rank counts the bit patterns below it, from -NaN up to +NaN. */
uint64_t ug_rank_of(enum ug_type type, double value);
double ug_value_at(enum ug_type type, uint64_t rank);
size_t ug_binade_of(enum ug_type type, double value);
size_t ug_binade_count(enum ug_type type);

/* Ranks, both included. */
struct ug_span {
    uint64_t first, last;
};

/* `first` is above `last` if the interval holds no value of the type. */
struct ug_span ug_span_of(enum ug_type type, struct ug_interval interval);

struct ug_domain {
    enum ug_type type;
    struct ug_span x, y; /* y is one value where the expression has none */
    uint64_t seed;
};

struct ug_points {
    struct ug_sweep_point *items;
    size_t count, capacity;
};

/* Whether the domain has at most `count` points. */
bool ug_domain_fits(const struct ug_domain *domain, size_t count);
struct ug_points ug_every_point(struct ug_arena *arena, const struct ug_domain *domain);
/* The special values, and `count` more: half spread over the binades, half of ordinary size. */
struct ug_points ug_sample_points(struct ug_arena *arena, const struct ug_domain *domain,
                                  size_t count);
/* At every distance from the centres, near ones as often as far ones. */
struct ug_points ug_points_around(struct ug_arena *arena, const struct ug_domain *domain,
                                  struct ug_points centres, size_t count, int round);
