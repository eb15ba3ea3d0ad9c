/* gpu/unit/device.c: the two builds of a unit's device code, side by side from one preprocessed
 * text. Both are of the whole source, so its kernels have the names that its host code registers.
 */
#include <string.h>

#include "base/parallel.h"
#include "gpu/mark/device.h"
#include "gpu/unit/resources.h"
#include "gpu/unit/source.h"

enum { MOST_ATTEMPTS = 6 };

struct device_build {
    struct ug_arena arena;
    struct ug_workshop shop;
    const struct ug_unit_source *source;
    const char *text;
    const struct ug_lifted *listed; /* the unit's files and numbers */
    struct ug_lifted result;        /* without `ptx` if it failed */
    struct ug_error err;
};

static struct ug_strings nvcc_command(struct device_build *build)
{
    return ug_nvcc_command(&build->arena, build->source->build->tools, &build->source->flags);
}

static const char *in_scratch(struct device_build *build, const char *name)
{
    return ug_format(&build->arena, "%s/%s", build->shop.scratch, name);
}

static void keep_ptx(struct device_build *build, const char *name)
{
    const char *ptx = ug_load(&build->arena, build->shop.scratch, name, &build->err);
    if (ptx)
        build->result.ptx =
            ug_strip_ptx(&build->arena, ptx, build->shop.recipe->root, build->listed);
}

static void make_shipping(void *argument)
{
    struct device_build *build = argument;
    struct ug_arena *arena = &build->arena;
    struct ug_strings command = nvcc_command(build);
    const char *log;
    ug_strings_join(arena, &command, build->source->flags.device);
    UG_ADD(arena, &command, "-lineinfo", "-Xptxas=-v", "-cubin", "--keep", "--keep-dir",
           build->shop.scratch, "-o", in_scratch(build, "unit.cubin"),
           in_scratch(build, "unit.cup"));
    if (!ug_compile(&build->shop, command, &log, &build->err))
        return;
    ug_read_resources(arena, ug_strdup(arena, log), &build->result);
    keep_ptx(build, "unit.ptx");
}

/* In a debug build, math functions are calls by their names. */
static bool compile_for_analysis(struct device_build *build, const char *text, const char **log)
{
    struct ug_arena *arena = &build->arena;
    const char *source = ug_save(arena, build->shop.scratch, "marked.cup", text, &build->err);
    struct ug_strings command = nvcc_command(build);
    if (build->source->flags.is_relocatable)
        UG_ADD(arena, &command, "-rdc=true");
    /* No GPU will run this PTX, so ptxas is given nothing to do. */
    UG_ADD(arena, &command, "-G", "-ptx", "-Xptxas=--version", "-o",
           in_scratch(build, "marked.ptx"), source);
    *log = NULL;
    if (source && ug_compile(&build->shop, command, log, &build->err))
        keep_ptx(build, "marked.ptx");
    return build->result.ptx;
}

static void warn(struct ug_arena *arena, struct ug_lifted *lifted,
                 const struct ug_unit_source *source, enum ug_cause cause, const char *message,
                 const struct ug_error *reason)
{
    struct ug_place place =
        *reason->file ? ug_error_place(reason) : (struct ug_place){source->path};
    ug_finding_add(arena, &lifted->warnings, cause, place, "%s (%s)", message, reason->message);
}

/* What the compiler computes is not lost where the unit lists its exact value. */
static void keep_warnings(struct device_build *build, struct ug_findings warnings)
{
    UG_EACH (warning, warnings) {
        bool is_listed = false;
        UG_EACH (literal, build->listed->literals)
            is_listed |= literal->folded != 0 && ug_same_place(literal->place, warning->place);
        if (!is_listed)
            ug_finding_copy(&build->arena, &build->result.warnings, warning);
    }
}

/* False if another attempt is of no use. */
static bool attempt_marked(struct device_build *build, struct ug_repairs *repairs)
{
    const struct ug_toolchain *tools = build->source->build->tools;
    struct ug_arena scratch = {0};
    struct ug_marked marked;
    const char *log = NULL;
    bool again = false;
    if (ug_mark_device_code(&scratch, build->text, tools->home, *repairs, &marked, &build->err) &&
        compile_for_analysis(build, marked.text, &log))
        keep_warnings(build, marked.warnings);
    else if (log && build->err.cause == UG_CAUSE_COMPILE)
        again = ug_plan_device_repairs(&build->arena, &marked, ug_read_errors(&scratch, tools, log),
                                       repairs);
    ug_arena_free(&scratch);
    return again;
}

static void make_analysis(void *argument)
{
    struct device_build *build = argument;
    struct ug_repairs repairs = {0};
    for (int attempt = 0; attempt < MOST_ATTEMPTS && attempt_marked(build, &repairs); attempt++)
        continue;
    if (build->result.ptx || build->err.cause == UG_CAUSE_LIMIT)
        return;
    struct ug_error reason = build->err;
    const char *log;
    if (compile_for_analysis(build, build->text, &log))
        warn(&build->arena, &build->result, build->source, UG_CAUSE_ROUNDED_VALUE,
             "the compiler does the arithmetic on constants in this file's device code, so that "
             "stays rounded at every precision",
             &reason);
}

bool ug_build_device_code(struct ug_workshop *shop, const struct ug_unit_source *source,
                          const char *text, struct ug_unit *unit, struct ug_error *err)
{
    struct device_build builds[2], *analysis = &builds[0], *shipping = &builds[1];
    for (size_t k = 0; k < UG_COUNT(builds); k++) {
        builds[k] = (struct device_build){{0}, *shop, source, text, &unit->analysis};
        builds[k].shop.arena = &builds[k].arena;
    }
    ug_run_chores((struct ug_chore[]){{make_analysis, analysis}, {make_shipping, shipping}}, 2, 2);
    ug_arena_adopt(shop->arena, &analysis->arena);
    ug_arena_adopt(shop->arena, &shipping->arena);
    if (!shipping->result.ptx ||
        (!analysis->result.ptx && analysis->err.cause != UG_CAUSE_COMPILE)) {
        *err = shipping->result.ptx ? analysis->err : shipping->err;
        return false;
    }
    unit->is_relocatable = source->flags.is_relocatable;
    unit->shipping = shipping->result;
    unit->shipping.fast_math = source->flags.fast_math;
    unit->shipping.no_contraction = source->flags.no_contraction;
    unit->analysis.ptx = analysis->result.ptx ? analysis->result.ptx : shipping->result.ptx;
    UG_EACH (warning, analysis->result.warnings)
        UG_PUSH(shop->arena, unit->analysis.warnings, *warning);
    if (!analysis->result.ptx)
        warn(shop->arena, &unit->analysis, source, UG_CAUSE_COVERAGE,
             "this file's device code has no debug build, so the optimised one is examined, where "
             "math functions and constants stay rounded and faulty accesses may be gone",
             &analysis->err);
    return true;
}
