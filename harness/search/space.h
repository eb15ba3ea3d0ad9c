/* harness/search/space.h: the inputs that a case allows, and one point among them. */
#pragma once
#include "harness/case/case.h"
#include "harness/case/document.h"
#include "harness/case/literal.h"
#include "harness/case/witness.h"

struct ug_reals {
    double *items;
    size_t count, capacity;
};

void ug_sort_reals(double *values, size_t count);
double ug_prime_above(double number);

/* A param that may vary. */
struct ug_knob {
    const char *name;
    enum ug_type type;
    double own;
    struct ug_range range;
    bool is_size;            /* a count or shape depends on it */
    struct ug_reals notable; /* values that are worth trying, the likeliest first */
};

struct ug_point {
    uint64_t seed;
    double *params; /* one for each knob */
    struct ug_steering pins;
};

struct ug_space {
    struct ug_arena arena;
    const struct ug_case_file *file;
    struct ug_case_choice choice; /* whose settings give the case's own point, at its small size */
    struct ug_case own;           /* steered, with no pins */
    UG_LIST(struct ug_knob) knobs;
    struct ug_point origin;
    struct ug_reals literals; /* of both sides' code, and the params; ascending, and none below 0 */
};

/* Call ug_space_close either way. */
bool ug_space_open(struct ug_space *space, const struct ug_case_file *file,
                   const struct ug_case_choice *choice, struct ug_error *err);
void ug_space_close(struct ug_space *space);

/* The nearest value that the knob may take. */
double ug_knob_snap(const struct ug_knob *knob, double value);

/* It shares the point's pins. */
struct ug_witness ug_witness_of(struct ug_arena *arena, const struct ug_space *space,
                                const struct ug_point *point);
/* False if the case does not allow the point. Free the case's arena either way. */
bool ug_load_point(const struct ug_space *space, const struct ug_point *point,
                   struct ug_case *loaded);
/* What the buffer holds where this draw is made. */
double ug_input_at(const struct ug_case *loaded, const struct ug_drawn *drawn, size_t i);

struct ug_point ug_point_copy(struct ug_arena *arena, const struct ug_space *space,
                              const struct ug_point *point);
/* The same params and seed, with no pins. */
struct ug_point ug_point_bare(struct ug_arena *arena, const struct ug_space *space,
                              const struct ug_point *point);
/* The point's pins for this draw, which are made or lengthened if need be. */
double *ug_point_pins(struct ug_arena *arena, struct ug_point *point, const struct ug_drawn *drawn);
size_t ug_count_pins(const struct ug_point *point);
