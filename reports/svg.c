#include "reports/svg.h"

#include <math.h>

#include "reports/escape.h"
#include "reports/words.h"

#define SVG(out, ...) ug_print(out, UG_AS_XML, __VA_ARGS__)

/* Every chart is this wide, in the units of its viewBox. */
enum { WIDTH = 480, HEIGHT = 220, SHADES = 5, FEWEST_BINS = 6, MOST_CELLS = 64 * 64 };

struct frame {
    double left, top, width, height;
};

static void open_chart(FILE *out, int height, const char *description)
{
    SVG(out, "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">\n", WIDTH, height,
        description);
}

static void label(FILE *out, double x, double y, const char *classes, const char *text)
{
    SVG(out, "<text x=\"%.1f\" y=\"%.1f\" class=\"%s\">%s</text>\n", x, y, classes, text);
}

static void rule(FILE *out, const char *classes, double x, double y, double across, double down)
{
    SVG(out, "<path class=\"%s\" d=\"M%.1f %.1fl%.1f %.1f\"/>\n", classes, x, y, across, down);
}

static void box(FILE *out, const char *classes, struct frame at, const char *tip)
{
    SVG(out, "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\">", classes,
        at.left, at.top, at.width, at.height);
    SVG(out, "<title>%s</title></rect>\n", tip);
}

/* The bins 0 to `last` in order, and then one slot for every larger bin. */
struct scale {
    int last, slots;
};

static int budget_bin(const struct ug_output *output)
{
    double ulp = output->budget.ulp;
    return ulp > 0 && isfinite(ulp) ? (int)fmin(ceil(log2(ulp)) + 2, UG_BIN_HUGE - 1) : 0;
}

static struct scale scale_for(const struct ug_output *output, int paths)
{
    struct scale scale = {UG_MAX(FEWEST_BINS, UG_MIN(budget_bin(output) + 1, UG_BIN_HUGE - 1))};
    int beyond = 0;
    for (int path = 0; path < paths; path++) {
        UG_EACH (bin, output->paths[path].histogram) {
            if (bin->bin < UG_BIN_HUGE)
                scale.last = UG_MAX(scale.last, bin->bin);
            beyond = UG_MAX(beyond, bin->bin - UG_BIN_HUGE + 1);
        }
    }
    scale.slots = scale.last + 1 + beyond;
    return scale;
}

static int slot_of(struct scale scale, int bin)
{
    int slot = bin < UG_BIN_HUGE ? bin : scale.last + 1 + bin - UG_BIN_HUGE;
    return UG_MIN(slot, scale.slots - 1);
}

static const char *slot_text(struct ug_arena *arena, struct scale scale, int slot)
{
    if (slot > scale.last)
        return slot == scale.last + 1 ? "more" : "inf";
    return ug_number_text(arena, ug_bin_limit(slot));
}

/* One digit is all that an axis has room for. */
static const char *tick_text(struct ug_arena *arena, struct scale scale, int slot)
{
    double limit = ug_bin_limit(slot), decade = pow(10, floor(log10(limit)));
    if (slot > scale.last || limit < 1e5)
        return slot_text(arena, scale, slot);
    return ug_number_text(arena, round(limit / decade) * decade);
}

/* Whether a slot gets a label, among at most `most`. The last always does. */
static bool is_labelled(struct scale scale, int slot, int most)
{
    return (scale.slots - 1 - slot) % ((scale.slots + most - 1) / most) == 0;
}

/* Where the budget lies, in slots from the start of the axis. Negative if it is not in ULPs. */
static double budget_position(const struct ug_output *output)
{
    double ulp = output->budget.ulp;
    if (!(ulp >= 0) || ulp > ug_bin_limit(UG_BIN_HUGE - 1))
        return -1;
    return ulp < 0.5 ? 1 + 2 * ulp : log2(ulp) + 3;
}

static void draw_bins(FILE *out, struct ug_arena *arena, const struct ug_errors *errors,
                      struct scale scale, struct frame frame)
{
    double step = frame.width / scale.slots, floor = frame.top + frame.height;
    UG_EACH (bin, errors->histogram) {
        int slot = slot_of(scale, bin->bin);
        /* Logarithmic, so that one bad element among millions still shows. */
        double height =
            frame.height * fmin(1, log(2.0 * bin->count + 1) / log(2.0 * errors->compared + 3));
        double over =
            bin->over_budget ? fmax(2, height * bin->over_budget / UG_MAX(1, bin->count)) : 0;
        const char *tip = ug_format(arena, "%s elements up to %s ULP, %s over budget",
                                    ug_count_text(arena, bin->count), slot_text(arena, scale, slot),
                                    ug_count_text(arena, bin->over_budget));
        struct frame bar = {frame.left + (slot + 0.08) * step, floor - height, 0.84 * step, height};
        box(out, "within", bar, tip);
        bar.height = over;
        if (over > 0)
            box(out, "over", bar, tip);
        if (step >= 36)
            label(out, bar.left + bar.width / 2, bar.top - 3, "middle small",
                  ug_number_text(arena, (double)bin->count));
    }
    rule(out, "axis", frame.left, floor, frame.width, 0);
}

void ug_svg_histograms(FILE *out, const struct ug_result *result, const struct ug_output *output)
{
    struct ug_arena arena = {0};
    struct scale scale = scale_for(output, UG_PATH_COUNT);
    int paths = 0;
    for (int path = 0; path < UG_PATH_COUNT; path++)
        paths += output->paths[path].present;
    double band = (HEIGHT - 40.0) / UG_MAX(1, paths);
    struct frame frame = {96, 20, WIDTH - 108, band - 16};
    double step = frame.width / scale.slots, budget = frame.left + budget_position(output) * step;
    open_chart(out, HEIGHT, "Histogram of ULP error for each path");
    if (budget >= frame.left)
        label(out, budget, 9, "middle limit", "budget");
    for (enum ug_path path = 0; path < UG_PATH_COUNT; path++) {
        const struct ug_errors *errors = &output->paths[path];
        if (!errors->present)
            continue;
        label(out, 0, frame.top + frame.height - 13, "", ug_path_text(result, path));
        label(out, 0, frame.top + frame.height, "small",
              ug_format(&arena, "%s ULPs", ug_types[errors->type].name));
        draw_bins(out, &arena, errors, scale, frame);
        if (budget >= frame.left && errors->type == output->paths[UG_PATH_GPU].type)
            rule(out, "limit", budget, frame.top - 7, 0, frame.height + 7);
        frame.top += band;
    }
    for (int slot = 0; slot < scale.slots; slot++)
        if (is_labelled(scale, slot, 8))
            label(out, frame.left + (slot + 0.5) * step, HEIGHT - 22, "middle",
                  tick_text(&arena, scale, slot));
    label(out, frame.left + frame.width / 2, HEIGHT - 5, "middle small", "error up to, in ULPs");
    fputs("</svg>\n", out);
    ug_arena_free(&arena);
}

static void draw_strip(FILE *out, struct ug_arena *arena, const struct ug_output *output)
{
    const struct ug_map *map = &output->paths[UG_PATH_GPU].map;
    struct scale scale = scale_for(output, 1);
    struct frame frame = {52, 12, WIDTH - 64, HEIGHT - 48};
    double step = frame.width / map->columns, rise = frame.height / scale.slots;
    double floor = frame.top + frame.height;
    for (int slot = 0; slot < scale.slots; slot++) {
        if (!is_labelled(scale, slot, 8))
            continue;
        rule(out, "grid", frame.left, floor - (slot + 1) * rise, frame.width, 0);
        label(out, frame.left - 6, floor - (slot + 1) * rise + 4, "end",
              tick_text(arena, scale, slot));
    }
    for (int over = 0; over <= UG_CELL_OVER; over += UG_CELL_OVER) {
        SVG(out, "<path class=\"cells %s\" d=\"", over ? "over" : "within");
        UG_EACH (cell, map->cells)
            if (*cell != UG_CELL_EMPTY && (*cell & UG_CELL_OVER) == over)
                SVG(out, "M%.2f %.1fh%.2fV%.1fh-%.2fz",
                    frame.left + (cell - map->cells.items) * step, floor, step,
                    floor - (slot_of(scale, *cell & ~UG_CELL_OVER) + 1) * rise, step);
        fputs("\"/>\n", out);
    }
    if (budget_position(output) >= 0)
        rule(out, "limit", frame.left, floor - budget_position(output) * rise, frame.width, 0);
    rule(out, "axis", frame.left, floor, frame.width, 0);
    label(out, frame.left, floor + 14, "", "0");
    label(out, frame.left + frame.width, floor + 14, "end",
          ug_count_text(arena, UG_MAX(1, output->count) - 1));
    label(out, frame.left + frame.width / 2, HEIGHT - 5, "middle small", "index");
}

static int shade_of(struct scale scale, uint8_t cell)
{
    if (cell & UG_CELL_OVER)
        return SHADES;
    return cell == UG_CELL_EMPTY
               ? -1
               : (slot_of(scale, cell) * (SHADES - 1) + scale.slots - 2) / (scale.slots - 1);
}

/* Runs of cells with one shade make one rectangle of a path. */
static void draw_shade(FILE *out, const struct ug_map *map, struct scale scale, int shade)
{
    for (size_t row = 0; row < map->rows; row++) {
        const uint8_t *cells = map->cells.items + row * map->columns;
        for (size_t first = 0, end = 0; first < map->columns; first = end + 1) {
            for (end = first; end < map->columns && shade_of(scale, cells[end]) == shade;)
                end++;
            if (end > first)
                SVG(out, "M%zu %zuh%zuv1H%zuz", first, row, end - first, first);
        }
    }
}

/* Shades span the errors that are within budget. */
static struct scale shade_scale(const struct ug_map *map)
{
    int last = SHADES - 1;
    UG_EACH (cell, map->cells)
        if (*cell <= UG_BIN_HUGE)
            last = UG_MAX(last, UG_MIN(*cell, UG_BIN_HUGE - 1));
    return (struct scale){last, last + 1};
}

static void draw_picture(FILE *out, struct ug_arena *arena, const struct ug_output *output)
{
    const struct ug_map *map = &output->paths[UG_PATH_GPU].map;
    struct scale scale = shade_scale(map);
    size_t width = UG_MAX(1, output->shape.items[output->shape.count - 1]);
    struct frame frame = {52, 6, WIDTH - 190, HEIGHT - 42};
    for (int shade = 0; shade <= SHADES; shade++) {
        const char *classes = shade < SHADES ? ug_format(arena, "shade%d", shade) : "over";
        SVG(out, "<path class=\"cells %s\" transform=\"translate(%g %g) scale(%g %g)\" d=\"",
            classes, frame.left, frame.top, frame.width / map->columns, frame.height / map->rows);
        draw_shade(out, map, scale, shade);
        fputs("\"/>\n", out);
        const char *limit = slot_text(arena, scale, shade * scale.last / (SHADES - 1));
        const char *text = shade == SHADES ? "over budget"
                           : shade         ? ug_format(arena, "up to %s ULP", limit)
                                           : "exact";
        struct frame key = {frame.left + frame.width + 14, frame.top + 20 * shade, 12, 12};
        box(out, classes, key, text);
        label(out, key.left + 17, key.top + 10, "", text);
    }
    double floor = frame.top + frame.height;
    label(out, frame.left - 6, frame.top + 9, "end", "0");
    label(out, frame.left - 6, floor, "end",
          ug_count_text(arena, UG_MAX(1, output->count / width) - 1));
    label(out, frame.left, floor + 14, "", "0");
    label(out, frame.left + frame.width, floor + 14, "end", ug_count_text(arena, width - 1));
    label(out, frame.left + frame.width / 2, HEIGHT - 5, "middle small",
          output->shape.count > 2 ? "last index across, the others down" : "column");
}

void ug_svg_map(FILE *out, const struct ug_output *output)
{
    struct ug_arena arena = {0};
    const struct ug_map *map = &output->paths[UG_PATH_GPU].map;
    open_chart(out, HEIGHT, "ULP error by index");
    if (map->cells.count && map->cells.count <= MOST_CELLS)
        (map->rows > 1 && output->shape.count ? draw_picture : draw_strip)(out, &arena, output);
    fputs("</svg>\n", out);
    ug_arena_free(&arena);
}

/* The power of ten of an error, held between `lowest` and `highest`. 0 is lowest, NaN highest. */
static double decade_of(double error, double lowest, double highest)
{
    return fmax(lowest, fmin(highest, log10(error)));
}

void ug_svg_ladder(FILE *out, const struct ug_output *output)
{
    struct ug_arena arena = {0};
    struct frame frame = {52, 18, WIDTH - 84, HEIGHT - 54};
    double highest = 0, lowest = -16, floor = frame.top + frame.height;
    UG_EACH (rung, output->ladder) {
        if (rung->error > 0 && isfinite(rung->error)) {
            highest = fmax(highest, 4 * ceil(log10(rung->error) / 4));
            lowest = fmin(lowest, -4 * ceil(0.5 - log10(rung->error) / 4));
        }
    }
    open_chart(out, HEIGHT, "Error against precision");
    for (int k = 0; k <= 4; k++) {
        double y = frame.top + k * frame.height / 4, decade = highest + k * (lowest - highest) / 4;
        rule(out, k < 4 ? "grid" : "axis", frame.left, y, frame.width, 0);
        label(out, frame.left - 6, y + 4, "end",
              decade ? ug_format(&arena, "1e%.0f", decade) : "1");
    }
    double last_x = 0, last_y = 0, step = frame.width / output->ladder.count;
    UG_EACH (rung, output->ladder) {
        double x = frame.left + (rung - output->ladder.items + 0.5) * step;
        double y = floor - frame.height * (decade_of(rung->error, lowest, highest) - lowest) /
                               (highest - lowest);
        if (rung > output->ladder.items)
            rule(out, "trend", last_x, last_y, x - last_x, y - last_y);
        SVG(out, "<circle class=\"within\" cx=\"%.1f\" cy=\"%.1f\" r=\"4\"/>\n", x, y);
        label(out, x + 5, y - 7, "", ug_number_text(&arena, rung->error));
        label(out, x, floor + 14, "middle", ug_format(&arena, "%d", rung->bits));
        last_x = x;
        last_y = y;
    }
    label(out, frame.left + frame.width / 2, HEIGHT - 5, "middle small", "bits of precision");
    fputs("</svg>\n", out);
    ug_arena_free(&arena);
}
