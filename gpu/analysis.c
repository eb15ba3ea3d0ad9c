/* gpu/analysis.c: the analysis build. Preprocess, mark, compile; repair and retry on errors. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "gpu/embedded.h"
#include "gpu/mark/mark.h"
#include "gpu/paths.h"
#include "gpu/program.h"
#include "gpu/source/declarations.h"
#include "gpu/symbols.h"

#define DEVICE_MACRO "__CUDA_ARCH__"

enum { MOST_ATTEMPTS = 8, PREPROCESSED_LIMIT = 64 << 20 };

static struct ug_strings preprocessor(struct ug_arena *arena, const struct ug_driver *driver)
{
    const struct ug_toolchain *tools = driver->build->tools;
    struct ug_strings command = {0};
    if (driver->language == UG_LANGUAGE_CUDA) {
        command = ug_nvcc_command(arena, tools, &driver->flags);
        /* Under -O, the C library would put inline bodies in place of the calls that we answer. */
        UG_ADD(arena, &command, "-rdc=true", "-Xcompiler=-fno-exceptions,-fno-inline");
        if (driver->flags.fast_math)
            UG_ADD(arena, &command, "-use_fast_math");
    } else {
        UG_ADD(arena, &command, tools->gxx, "-x", "c++", ug_cxx_standard(arena, driver, "c"), "-w",
               "-fno-exceptions", "-fno-rtti");
        ug_strings_join(arena, &command, driver->flags.preprocessor);
        UG_ADD(arena, &command, "-idirafter", ug_format(arena, "%sinclude", tools->home));
    }
    /* Without C++'s own <math.h>, exp(x) of a float is a double, as C has it. */
    if (driver->language == UG_LANGUAGE_C && !driver->has_generic_math)
        UG_ADD(arena, &command, "-nostdinc++");
    UG_ADD(arena, &command, "-D_GLIBCXX_USE_C99_COMPLEX=0", "-U_FORTIFY_SOURCE", "-E");
    return command;
}

const char *ug_preprocess(struct ug_workshop *shop, const struct ug_driver *driver,
                          bool hide_device, struct ug_error *err)
{
    struct ug_arena *arena = shop->arena;
    const char *source = ug_save(arena, shop->scratch, "driver.cu", driver->text, err), *text;
    struct ug_strings command = preprocessor(arena, driver);
    if (hide_device)
        UG_ADD(arena, &command, "-D" UG_HIDE_DEVICE);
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

/* The line at which code for the host asks whether it runs on the device, or 0. */
static int host_test_of_device(struct ug_arena *arena, const char *text)
{
    struct ug_tokens tokens;
    ug_tokenize(&tokens, arena, text, NULL);
    struct ug_declarations declarations = ug_split(&tokens);
    UG_EACH (function, declarations) {
        if (!function->body || (ug_specifier(&tokens, function, "__global__ __device__") &&
                                !ug_specifier(&tokens, function, "__host__")))
            continue;
        int start = ug_token(&tokens, function->body)->offset,
            end = ug_token(&tokens, function->last)->offset;
        if (end > start &&
            memmem(text + start, (size_t)(end - start), DEVICE_MACRO, strlen(DEVICE_MACRO)))
            return ug_token(&tokens, function->name)->line;
    }
    return 0;
}

/* Whether the user's files mention the macro; `place` is set if a host function of theirs does. */
static bool tests_for_device(const struct ug_workshop *shop, struct ug_place *place)
{
    struct ug_strings files = ug_files_read(shop);
    struct ug_error ignored;
    bool is_mentioned = false;
    UG_EACH (path, files) {
        const char *text =
            ug_is_user_file(shop->recipe->tools, *path)
                ? ug_file_read(shop->arena, ug_true_paths(shop->arena, shop->recipe->root, *path),
                               PREPROCESSED_LIMIT, NULL, &ignored)
                : NULL;
        if (!text || !strstr(text, DEVICE_MACRO))
            continue;
        is_mentioned = true;
        int line = place->file ? 0 : host_test_of_device(shop->arena, text);
        *place = line ? (struct ug_place){*path, line} : *place;
    }
    return is_mentioned;
}

/* An original runs on the host alone, so it can be read as the host reads it. A port cannot. */
static const char *read_sources(struct ug_workshop *shop, const struct ug_driver *driver,
                                struct ug_findings *warnings, struct ug_error *err)
{
    const char *text = ug_preprocess(shop, driver, false, err);
    struct ug_place place = UG_NOWHERE;
    if (!text || driver->language != UG_LANGUAGE_CUDA || !tests_for_device(shop, &place))
        return text;
    if (!driver->build->code->is_port)
        return ug_preprocess(shop, driver, true, err);
    if (place.file)
        ug_finding_add(shop->arena, warnings, UG_CAUSE_COVERAGE, place,
                       "this function is examined with " DEVICE_MACRO
                       " defined, even where the host calls it")
            ->hint = "if the host's branch matters, give it a function of its own";
    return text;
}

static bool compile_marked(struct ug_workshop *shop, const struct ug_driver *driver,
                           const char *text, const char **log, struct ug_error *err)
{
    struct ug_arena *arena = shop->arena;
    const char *source = ug_save(arena, shop->scratch, "driver.cup", text, err);
    /* The preprocessor went by the user's standard, but the rewrites need C++17. */
    struct ug_choices flags = driver->flags;
    flags.cxx_standard = UG_MAX(flags.cxx_standard, 17);
    struct ug_strings command = ug_nvcc_command(arena, driver->build->tools, &flags);
    /* No GPU will run this PTX, so ptxas is given nothing to do. */
    UG_ADD(arena, &command, "-rdc=true", "-G", "-ptx", "-Xptxas=--version", "-o",
           ug_format(arena, "%s/driver.ptx", shop->scratch), source);
    return source && ug_compile(shop, command, log, err);
}

/* One record a line, with tabs between the fields: L or a cause, a line, a text, a hint and a file.
 */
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
        ug_putf(&notes, "%s\t%d\t%s\t%s\t%s\n", ug_cause_name(warning->cause), warning->place.line,
                warning->message, warning->hint, warning->place.file);
    return ug_written(&notes);
}

static void read_notes(struct ug_arena *arena, const char *root, char *notes,
                       struct ug_lifted *lifted)
{
    struct ug_place place = UG_NOWHERE;
    for (char *line; (line = strsep(&notes, "\n"));) {
        const char *kind = strsep(&line, "\t"), *number = strsep(&line, "\t");
        const char *text = strsep(&line, "\t"), *hint = strsep(&line, "\t");
        if (!line)
            continue;
        place = (struct ug_place){*line ? ug_true_paths(arena, root, line) : place.file,
                                  (int)strtol(number, NULL, 10)};
        if (*kind == 'L')
            UG_PUSH(arena, lifted->literals, (struct ug_literal){text, place});
        else
            ug_finding_add(arena, &lifted->warnings, ug_cause_named(kind), place, "%s", text)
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
    struct ug_findings warnings = {0};
    const char *text = read_sources(shop, driver, &warnings, err);
    struct ug_repairs repairs = {0};
    bool done = false, again = text != NULL;
    for (int attempt = 1; again; attempt++) {
        struct ug_arena scratch = {0};
        struct ug_marked marked;
        const char *log = NULL;
        bool is_marked = ug_mark_source(&scratch, text, build->tools->home,
                                        driver->language == UG_LANGUAGE_C, repairs, &marked, err);
        done = is_marked && compile_marked(shop, driver, marked.text, &log, err);
        again = false;
        if (done) {
            UG_EACH (warning, warnings)
                UG_PUSH(&scratch, marked.warnings, *warning);
            done = keep_results(shop, &marked, err);
        } else if (err->cause == UG_CAUSE_COMPILE && compiles_unmarked(&scratch, build, err) &&
                   log) {
            struct ug_diagnostics errors = ug_read_errors(&scratch, build->tools, log);
            again =
                attempt < MOST_ATTEMPTS && ug_plan_repairs(shop->arena, &marked, errors, &repairs);
            if (errors.count && !errors.items[0].place.file)
                errors.items[0].place = build->code->run_place;
            if (errors.count)
                ug_error_set(err, UG_CAUSE_UNSUPPORTED, errors.items[0].place, "%s",
                             ug_explain_refusal(&scratch, errors.items));
        }
        ug_arena_free(&scratch);
    }
    if (done || err->cause != UG_CAUSE_UNSUPPORTED)
        return done;
    /* A refusal is kept too, as no PTX: the side may then run as a twin, check after check. */
    const char *refusal = ug_format(shop->arena, "%d\t%s\t%s", err->line, err->file, err->message);
    return ug_save(shop->arena, shop->folder, "ptx", "", err) &&
           ug_save(shop->arena, shop->folder, "notes", refusal, err);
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
    char *notes = ug_fetch_lifted(arena, &recipe, lifted, err);
    if (notes && !*lifted->ptx) {
        notes = ug_true_paths(arena, build->code->root, notes);
        int line = (int)strtol(strsep(&notes, "\t"), NULL, 10);
        const char *file = strsep(&notes, "\t");
        return ug_fail(err, UG_CAUSE_UNSUPPORTED, (struct ug_place){file, line}, "%s",
                       notes ? notes : "");
    }
    read_notes(arena, build->code->root, notes, lifted);
    return notes;
}
