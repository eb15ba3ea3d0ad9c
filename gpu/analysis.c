/* gpu/analysis.c: the analysis build. Preprocess, mark, compile; repair and retry on errors. */
#include <stdlib.h>
#include <string.h>

#include "gpu/embedded.h"
#include "gpu/mark/mark.h"
#include "gpu/program.h"
#include "gpu/symbols.h"

enum { MOST_ATTEMPTS = 8, PREPROCESSED_LIMIT = 64 << 20 };

static struct ug_strings preprocessor(struct ug_arena *arena, const struct ug_driver *driver)
{
    const struct ug_toolchain *tools = driver->build->tools;
    struct ug_strings command = {0};
    if (driver->language == UG_LANGUAGE_CUDA) {
        command = ug_nvcc_command(arena, driver, driver->flags.arch);
        ug_strings_join(arena, &command, driver->flags.dialect);
        UG_ADD(arena, &command, "-rdc=true", "-Xcompiler=-fno-exceptions");
        if (driver->flags.fast_math)
            UG_ADD(arena, &command, "-use_fast_math");
    } else {
        UG_ADD(arena, &command, tools->gxx, "-x", "c++", ug_cxx_standard(arena, driver, "c"), "-w",
               "-fno-exceptions", "-fno-rtti");
        ug_strings_join(arena, &command, driver->flags.preprocessor);
        UG_ADD(arena, &command, "-idirafter", ug_format(arena, "%sinclude", tools->home));
    }
    /* Without C++'s own <math.h>, exp(x) of a float is a double, as C has it. */
    if (driver->language == UG_LANGUAGE_C)
        UG_ADD(arena, &command, "-nostdinc++", "-fno-operator-names");
    UG_ADD(arena, &command, "-D_GLIBCXX_USE_C99_COMPLEX=0", "-U_FORTIFY_SOURCE", "-E");
    return command;
}

static const char *preprocess(struct ug_workshop *shop, const struct ug_driver *driver,
                              struct ug_error *err)
{
    struct ug_arena *arena = shop->arena;
    const char *source = ug_save(arena, shop->scratch, "driver.cu", driver->text, err), *text;
    struct ug_strings command = preprocessor(arena, driver);
    UG_ADD(arena, &command, "-o", ug_format(arena, "%s/whole.ii", shop->scratch), source);
    if (!source || !ug_compile(shop, command, NULL, err) ||
        !(text = ug_load(arena, shop->scratch, "whole.ii", err)))
        return NULL;
    if (strlen(text) <= PREPROCESSED_LIMIT)
        return text;
    ug_error_set(
        err, UG_CAUSE_LIMIT, driver->build->code->run_place,
        "the sources come to more than %d MiB with their headers; move tables of data into buffers",
        PREPROCESSED_LIMIT >> 20);
    return NULL;
}

static bool compile_marked(struct ug_workshop *shop, const struct ug_driver *driver,
                           const char *text, const char **log, struct ug_error *err)
{
    struct ug_arena *arena = shop->arena;
    const char *source = ug_save(arena, shop->scratch, "driver.cup", text, err);
    struct ug_strings command = ug_nvcc_command(arena, driver, driver->flags.arch);
    ug_strings_join(arena, &command, driver->flags.dialect);
    /* No GPU will run this PTX, so ptxas is given nothing to do. */
    UG_ADD(arena, &command, "-rdc=true", "-G", "-ptx", "-Xptxas=--version", "-o",
           ug_format(arena, "%s/driver.ptx", shop->scratch), source);
    return source && ug_compile(shop, command, log, err);
}

/* One record a line, with tabs between the fields: a kind, a line, a text, a hint and a file. */
static const char *list_notes(struct ug_arena *arena, const struct ug_marked *marked)
{
    struct ug_writer notes = {arena};
    const char *file = "";
    UG_EACH (literal, marked->literals) { /* a file is named only when it changes */
        ug_putf(&notes, "L\t%d\t%s\t\t%s\n", literal->place.line, literal->text,
                literal->place.file == file ? "" : literal->place.file);
        file = literal->place.file;
    }
    UG_EACH (warning, marked->warnings)
        ug_putf(&notes, "W\t%d\t%s\t%s\t%s\n", warning->place.line, warning->message, warning->hint,
                warning->place.file);
    return ug_written(&notes);
}

static void read_notes(struct ug_arena *arena, char *notes, struct ug_lifted *lifted)
{
    struct ug_place place = UG_NOWHERE;
    for (char *line; (line = strsep(&notes, "\n"));) {
        const char *kind = strsep(&line, "\t"), *number = strsep(&line, "\t");
        const char *text = strsep(&line, "\t"), *hint = strsep(&line, "\t");
        if (!line)
            continue;
        place = (struct ug_place){*line ? line : place.file, (int)strtol(number, NULL, 10)};
        if (*kind == 'L')
            UG_PUSH(arena, lifted->literals, (struct ug_literal){text, place});
        else
            ug_finding_add(arena, &lifted->warnings, UG_CAUSE_ROUNDED_VALUE, place, "%s", text)
                ->hint = hint;
    }
}

static bool keep_results(struct ug_workshop *shop, const struct ug_marked *marked,
                         struct ug_error *err)
{
    struct ug_arena *arena = shop->arena;
    const char *ptx = ug_load(arena, shop->scratch, "driver.ptx", err);
    return ptx &&
           ug_save(arena, shop->folder, "ptx",
                   ug_define_variables(arena, ug_tidy_symbols(arena, ptx), marked->late_variables),
                   err) &&
           ug_save(arena, shop->folder, "notes", list_notes(arena, marked), err);
}

/* Whether the code compiles as the user would compile it. If not, that is the error to report. */
static bool compiles_unmarked(struct ug_arena *arena, const struct ug_build *build,
                              struct ug_error *err)
{
    struct ug_lifted shipping;
    return build->code->is_port ? ug_lift_shipping(arena, build, &shipping, err)
                                : ug_native_program(arena, build, NULL, err) != NULL;
}

static bool make_analysis(struct ug_workshop *shop, const void *context, struct ug_error *err)
{
    const struct ug_driver *driver = context;
    const struct ug_build *build = driver->build;
    const char *text = preprocess(shop, driver, err);
    struct ug_repairs repairs = {0};
    bool done = false, again = text != NULL;
    for (int attempt = 1; again; attempt++) {
        struct ug_arena scratch = {0};
        struct ug_marked marked;
        const char *log = NULL;
        bool is_marked = ug_mark(&scratch, text, build->tools->home,
                                 driver->language == UG_LANGUAGE_C, repairs, &marked, err);
        done = is_marked && compile_marked(shop, driver, marked.text, &log, err);
        again = false;
        if (done) {
            done = keep_results(shop, &marked, err);
        } else if (err->cause == UG_CAUSE_COMPILE && compiles_unmarked(&scratch, build, err) &&
                   log) {
            struct ug_diagnostics errors = ug_read_errors(&scratch, build->tools, log);
            again =
                attempt < MOST_ATTEMPTS && ug_plan_repairs(shop->arena, &marked, errors, &repairs);
            if (errors.count)
                ug_error_set(err, UG_CAUSE_UNSUPPORTED, errors.items[0].place, "%s",
                             ug_explain_refusal(&scratch, &marked, errors.items));
        }
        ug_arena_free(&scratch);
    }
    return done;
}

bool ug_lift_analysis(struct ug_arena *arena, const struct ug_build *build,
                      struct ug_lifted *lifted, struct ug_error *err)
{
    struct ug_driver driver;
    if (!ug_driver_make(arena, build, UG_FOR_ANALYSIS, &driver, err))
        return false;
    struct ug_recipe recipe = ug_driver_recipe(arena, &driver, "analysis");
    UG_ADD(arena, &recipe.key, ug_lifter_checksum);
    recipe.make = make_analysis;
    const char *folder = ug_cached(arena, &recipe, err);
    char *ptx, *notes;
    if (!folder || !(ptx = ug_load(arena, folder, "ptx", err)) ||
        !(notes = ug_load(arena, folder, "notes", err)))
        return false;
    ug_adopt_ptx(arena, build->tools, ptx, lifted);
    read_notes(arena, notes, lifted);
    lifted->fast_math = driver.flags.fast_math;
    lifted->no_contraction = driver.flags.no_contraction;
    return true;
}
