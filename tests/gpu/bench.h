/* tests/gpu/bench.h: a case written into a temporary folder, ready to build or run. */
#pragma once
#include "base/unit.h"
#include "gpu/program.h"
#include "harness/case/case.h"
#include "tests/folder.h"

struct bench {
    struct ug_arena *arena;
    struct ug_toolchain tools;
    struct ug_case loaded;
    struct ug_build builds[UG_SIDE_COUNT];
    struct ug_twin twin; /* the latest */
    struct ug_units units;
    struct ug_error err;
};

#define assert_done(bench, call)                                                                   \
    do {                                                                                           \
        if (!(call))                                                                               \
            fail_msg("%s:%d: %s", (bench)->err.file, (bench)->err.line, (bench)->err.message);     \
    } while (0)

/* Four lines, so a case's first own line is 5. x is 1, 2, 3, 4. */
#define FOUR_FLOATS                                                                                \
    "buffers:\n"                                                                                   \
    "  x: {type: float, count: 4, fill: i + 1}\n"                                                  \
    "  y: {type: float, count: 4}\n"                                                               \
    "check: {y: {}}\n"

static inline struct bench *open_case(struct folder *folder, const char *yaml)
{
    struct bench *bench = UG_NEW(&folder->arena, struct bench, 1);
    bench->arena = &folder->arena;
    assert_done(bench, ug_toolchain_find(bench->arena, &bench->tools, &bench->err));
    assert_done(bench, ug_case_load(&bench->loaded, put_text(folder, "case.yaml", yaml),
                                    &(struct ug_case_choice){0}, &bench->err));
    ug_arena_adopt(bench->arena, &bench->loaded.arena);
    for (int side = 0; side < UG_SIDE_COUNT; side++)
        bench->builds[side] =
            (struct ug_build){&bench->tools, &bench->loaded.code[side], &bench->loaded.jobs[side]};
    return bench;
}

/* A case whose original is the file `name`, with a port that is never built. */
static inline struct bench *open_original(struct folder *folder, const char *name, const char *text,
                                          const char *run)
{
    put_text(folder, name, text);
    return open_case(folder, ug_format(&folder->arena,
                                       FOUR_FLOATS
                                       "source: %s\nport: {run: ;}\noriginal:\n  run: |\n    %s\n",
                                       name, run));
}

static inline bool build_twin(struct bench *bench, enum ug_side side)
{
    const struct ug_build *build = &bench->builds[side];
    bench->units = (struct ug_units){0};
    return ug_twin_of_side(bench->arena, build, 1, &bench->twin, &bench->err) &&
           ug_units_read(bench->arena, bench->twin.units, build->code->root, &bench->units,
                         &bench->err);
}

static inline struct ug_unit unit_of(struct bench *bench, enum ug_side side)
{
    assert_done(bench, build_twin(bench, side));
    return bench->units.count ? bench->units.items[0] : (struct ug_unit){0};
}

static inline struct ug_native_run run_original(struct bench *bench, int repeat)
{
    struct ug_native_run run = {0};
    assert_done(bench,
                ug_native_run(bench->arena, &bench->builds[UG_ORIGINAL],
                              &(struct ug_native_options){.repeat = repeat}, &run, &bench->err));
    return run;
}

static inline void assert_values(const struct ug_array *array, double a, double b, double c,
                                 double d)
{
    const double wanted[] = {a, b, c, d};
    assert_int_equal(array->count, UG_COUNT(wanted));
    for (size_t i = 0; i < UG_COUNT(wanted); i++)
        if (ug_array_at(array, i) != wanted[i])
            fail_msg("element %zu is %.17g, not %.17g", i, ug_array_at(array, i), wanted[i]);
}

static inline void assert_place(struct ug_place place, const char *name, int line)
{
    assert_non_null(place.file);
    assert_string_equal(basename(place.file), name);
    assert_int_equal(place.line, line);
}
