#include "harness/measure/measure.h"

#include <math.h>
#include <stdio.h>

#include "harness/measure/gap.h"

enum { WORST_KEPT = 8, STRIP_CELLS = 240, PICTURE_SIDE = 64 };

struct ranked {
    size_t index;
    double ulp;
    bool over;
};

struct tally {
    struct ug_errors errors;
    long double ulp_sum;
    struct ug_bin bins[UG_BIN_COUNT];
    struct ranked worst[WORST_KEPT]; /* unused ones are 0 ULP */
    uint32_t *keys;                  /* the upper half of each ULP error that is not 0 */
    size_t key_count;
};

static int bin_of(double ulp)
{
    if (ulp == 0 || isinf(ulp))
        return ulp == 0 ? 0 : UG_BIN_INFINITE;
    int ceiling_of_log2 = (int)((ug_double_bits(ulp) - 1) >> 52) - 1022;
    return UG_MAX(1, UG_MIN(UG_BIN_HUGE, ceiling_of_log2 + 2));
}

static bool is_worse(struct ranked a, struct ranked b)
{
    return a.over != b.over ? a.over : a.ulp > b.ulp;
}

static void rank(struct ranked worst[WORST_KEPT], struct ranked element)
{
    for (size_t k = WORST_KEPT; k > 0 && is_worse(element, worst[k - 1]); k--) {
        if (k < WORST_KEPT)
            worst[k] = worst[k - 1];
        worst[k - 1] = element;
    }
}

static void add_gap(struct tally *tally, size_t i, const struct ug_gap *gap, uint8_t *cell)
{
    struct ug_errors *errors = &tally->errors;
    int bin = bin_of(gap->ulp), before = *cell == UG_CELL_EMPTY ? 0 : *cell;
    *cell =
        UG_MAX(bin, before & ~UG_CELL_OVER) | (gap->over ? UG_CELL_OVER : before & UG_CELL_OVER);
    tally->bins[bin].count++;
    if (gap->over)
        tally->bins[bin].over_budget++;
    if (gap->ulp == 0 && !gap->over)
        return;
    if (gap->ulp > errors->max_ulp) {
        errors->max_ulp = gap->ulp;
        errors->worst_index = i;
    }
    errors->max_rel = UG_MAX(errors->max_rel, gap->rel);
    errors->max_abs = UG_MAX(errors->max_abs, gap->abs);
    errors->budget_used = UG_MAX(errors->budget_used, gap->used);
    tally->ulp_sum += gap->ulp;
    tally->keys[tally->key_count++] = ug_double_bits(gap->ulp) >> 32;
    rank(tally->worst, (struct ranked){i, gap->ulp, gap->over});
}

static size_t divide_up(size_t a, size_t b)
{
    return (a + b - 1) / b;
}

/* Returns the elements in one row of the buffer. */
static size_t lay_out_map(struct ug_arena *arena, struct ug_map *map, size_t count,
                          const struct ug_output *output)
{
    bool picture = output && output->shape.count > 1;
    size_t width = UG_MAX(1, picture ? output->shape.items[output->shape.count - 1] : count);
    size_t height = UG_MAX(1, divide_up(count, width));
    map->cell_columns = divide_up(width, height > 1 ? PICTURE_SIDE : STRIP_CELLS);
    map->cell_rows = divide_up(height, PICTURE_SIDE);
    map->columns = divide_up(width, map->cell_columns);
    map->rows = divide_up(height, map->cell_rows);
    map->cells.count = map->rows * map->columns;
    map->cells.items = memset(ug_alloc(arena, map->cells.count), UG_CELL_EMPTY, map->cells.count);
    return width;
}

static void add_gaps(struct tally *tally, const struct ug_yardstick *stick,
                     const struct ug_array *got, size_t width)
{
    const struct ug_map *map = &tally->errors.map;
    struct ug_gap gaps[UG_GAP_BLOCK];
    uint8_t *cell = map->cells.items;
    size_t cell_end = 0;
    for (size_t i = 0; i < stick->want->count;) {
        for (size_t k = 0, count = ug_gaps(stick, got, i, gaps); k < count; k++, i++) {
            if (i == cell_end) {
                size_t row = i / width, column = i % width;
                cell =
                    &map->cells
                         .items[row / map->cell_rows * map->columns + column / map->cell_columns];
                cell_end = i + UG_MIN(map->cell_columns, width - column);
            }
            if (gaps[k].compared)
                add_gap(tally, i, &gaps[k], cell);
        }
    }
}

/* The key with `below` keys before it in order, found 11 bits at a time. Each pass moves the keys
 * that still match to the front, so that the next is short. */
static uint32_t select_key(uint32_t *keys, size_t count, size_t below)
{
    enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };
    for (int shift = 2 * DIGIT_BITS - 2;; shift = UG_MAX(0, shift - DIGIT_BITS)) {
        size_t counts[DIGITS] = {0}, kept = 0;
        for (size_t i = 0; i < count; i++)
            counts[keys[i] >> shift & (DIGITS - 1)]++;
        uint32_t digit = 0;
        for (; below >= counts[digit]; digit++)
            below -= counts[digit];
        for (size_t i = 0; i < count; i++) {
            uint32_t key = keys[i];
            if ((key >> shift & (DIGITS - 1)) == digit) {
                keys[i] = keys[kept];
                keys[kept++] = key;
            }
        }
        if (!shift)
            return keys[0];
        count = kept;
    }
}

static double percentile(struct tally *tally, size_t per_mille)
{
    size_t position = divide_up(tally->errors.compared * per_mille, 1000);
    size_t exact = tally->errors.compared - tally->key_count;
    if (position <= exact)
        return 0;
    uint64_t key = select_key(tally->keys, tally->key_count, position - exact - 1);
    return ug_double_of(key << 32);
}

/* `extra` digits go beyond those that tell the values of `type` apart. */
static const char *value_text(struct ug_arena *arena, const struct ug_array *array, size_t i,
                              enum ug_type type, int extra)
{
    long double value = ug_wide_value(array, i);
    if (array->flags && array->flags[i] & UG_UNWRITTEN)
        return "unwritten";
    if (isnan(value))
        return "nan";
    int digits = ug_is_float(type) ? ug_types[type].precision * 30103 / 100000 + 2 + extra : 20;
    return ug_format(arena, "%.*Lg", digits, value);
}

static const char *bits_text(struct ug_arena *arena, enum ug_type type, uint64_t bits)
{
    int size = ug_types[type].size;
    return ug_format(arena, "0x%0*llx", 2 * size,
                     (unsigned long long)(bits & UINT64_MAX >> (64 - 8 * size)));
}

static uint64_t nearest_bits(enum ug_type type, const struct ug_array *want, size_t i)
{
    if (ug_is_float(type))
        return ug_encode(type, ug_array_at(want, i), want->tail ? want->tail[i] : 0, UG_NEAREST);
    long double whole = fminl(fmaxl(rintl(ug_wide_value(want, i)), INT64_MIN), UINT64_MAX);
    return whole < 0 ? (uint64_t)(int64_t)whole : (uint64_t)whole;
}

static void describe_worst(struct ug_arena *arena, struct tally *tally, const struct ug_array *got,
                           const struct ug_array *want)
{
    for (size_t k = 0; k < WORST_KEPT && (tally->worst[k].ulp > 0 || tally->worst[k].over); k++) {
        size_t i = tally->worst[k].index;
        struct ug_element element = {
            .index = i,
            .got = value_text(arena, got, i, got->type, 0),
            .want = value_text(arena, want, i, got->type, want->tail ? 2 : 0),
            .got_bits = bits_text(arena, got->type, ug_array_bits(got, i)),
            .want_bits = bits_text(arena, got->type, nearest_bits(got->type, want, i)),
            .ulp = tally->worst[k].ulp,
            .over_budget = tally->worst[k].over,
        };
        UG_PUSH(arena, tally->errors.worst, element);
    }
}

struct ug_errors ug_measure(struct ug_arena *arena, const struct ug_yardstick *stick,
                            const struct ug_array *got, const struct ug_output *output)
{
    struct ug_arena scratch = {0};
    struct tally tally = {
        .errors = {.present = true, .type = got->type},
        .keys = UG_NEW(&scratch, uint32_t, stick->want->count),
    };
    struct ug_errors *errors = &tally.errors;
    add_gaps(&tally, stick, got, lay_out_map(arena, &errors->map, stick->want->count, output));
    for (int bin = 0; bin < UG_BIN_COUNT; bin++) {
        tally.bins[bin].bin = bin;
        errors->compared += tally.bins[bin].count;
        errors->over_budget += tally.bins[bin].over_budget;
        if (tally.bins[bin].count)
            UG_PUSH(arena, errors->histogram, tally.bins[bin]);
    }
    errors->mean_ulp = (double)(tally.ulp_sum / UG_MAX(1, errors->compared));
    errors->max_norm = errors->max_abs ? errors->max_abs / stick->scale : 0;
    errors->p50_ulp = percentile(&tally, 500);
    errors->p90_ulp = percentile(&tally, 900);
    errors->p99_ulp = percentile(&tally, 990);
    errors->p999_ulp = percentile(&tally, 999);
    describe_worst(arena, &tally, got, stick->want);
    ug_arena_free(&scratch);
    return *errors;
}
