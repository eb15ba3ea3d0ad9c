#include "gpu/program.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "gpu/diagnostics.h"
#include "gpu/embedded.h"
#include "gpu/fortran.h"
#include "gpu/paths.h"
#include "gpu/plugin.h"
#include "gpu/words.h"

enum { LOCATE_SECONDS = 10 };

/* Unused functions are dropped, so what only `main` calls need not be linked. Fixed addresses and
 * line tables let a fault be traced to its line. */
#define SEPARABLE "-ffunction-sections", "-fdata-sections", "-g1", "-fno-pie"
#define LINKED "-Wl,--gc-sections", "-no-pie"

static const char wrapped_launches[] =
    "-Xlinker=--wrap=cudaLaunchKernel,--wrap=cudaLaunchKernel_ptsz,--wrap=__cudaLaunchKernel,"
    "--wrap=__cudaLaunchKernel_ptsz,--wrap=cudaLaunchCooperativeKernel,--wrap=cudaLaunchKernelExC,"
    "--wrap=__cudaPushCallConfiguration";

struct program {
    struct ug_driver driver;
    const struct ug_device *device;
    const char *runtime; /* the folder of runner.o and machine.o */
};

static const char *in_folder(struct ug_arena *arena, const char *folder, const char *name)
{
    return ug_format(arena, "%s/%s", folder, name);
}

static bool compile_object(struct ug_workshop *shop, const char *language, const char *name,
                           const char *text, struct ug_error *err)
{
    const struct ug_toolchain *tools = shop->recipe->tools;
    const char *source = ug_save(shop->arena, shop->scratch, name, text, err);
    struct ug_strings command = {0};
    if (strcmp(language, "c") == 0)
        UG_ADD(shop->arena, &command, tools->gcc);
    else
        UG_ADD(shop->arena, &command, tools->nvcc);
    UG_ADD(shop->arena, &command, "-x", language, "-O1", "-w", "-D_GNU_SOURCE", "-c", "-o",
           ug_format(shop->arena, "%s/%s.o", shop->folder, name), source);
    return source && ug_compile(shop, command, NULL, err);
}

static bool make_runtime(struct ug_workshop *shop, const void *device, struct ug_error *err)
{
    return ug_save(shop->arena, shop->scratch, "exchange.h", ug_exchange_source, err) &&
           compile_object(shop, "c", "runner", ug_runner_source, err) &&
           compile_object(shop, device ? "c++" : "c", "machine",
                          device ? ug_device_source : ug_host_source, err);
}

static struct ug_strings cuda_command(struct ug_arena *arena, const struct program *program)
{
    const struct ug_driver *driver = &program->driver;
    struct ug_choices flags = driver->flags;
    if (program->device)
        flags.target = ug_image_on_gpu(flags.images, program->device->arch + strlen("sm_"));
    /* Our own -O must not show in the macros. */
    if (!flags.optimises)
        UG_ADD(arena, &flags.host, "-O1", "-U__OPTIMIZE__");
    UG_ADD(arena, &flags.host, SEPARABLE, "-no-pie");
    struct ug_strings command = ug_nvcc_command(arena, driver->build->tools, &flags);
    ug_strings_join(arena, &command, flags.device);
    UG_ADD(
        arena, &command, "-Xlinker=--gc-sections",
        ug_format(arena, "-Xlinker=-rpath=%1$slib64,-rpath=%1$slib", driver->build->tools->home));
    if (program->device)
        UG_ADD(arena, &command, wrapped_launches, "-Xcompiler=-fno-optimize-sibling-calls");
    return command;
}

static struct ug_strings host_command(struct ug_arena *arena, const struct ug_driver *driver,
                                      bool as_c)
{
    const struct ug_toolchain *tools = driver->build->tools;
    struct ug_strings command = {0};
    UG_ADD(arena, &command, as_c ? tools->gcc : tools->gxx, "-O2", "-w", SEPARABLE, LINKED);
    if (!as_c)
        UG_ADD(arena, &command, ug_cxx_standard(arena, driver, "gnu"));
    if (!as_c && driver->language == UG_LANGUAGE_C)
        UG_ADD(arena, &command, "-fpermissive", "-Drestrict=__restrict__");
    /* Only the strict standards turn contraction off, and the `run` block needs GNU's. */
    if (as_c && driver->flags.is_strict_c)
        UG_ADD(arena, &command, "-ffp-contract=off");
    ug_strings_join(arena, &command, driver->flags.preprocessor);
    ug_strings_join(arena, &command, driver->flags.host);
    UG_ADD(arena, &command, "-idirafter", ug_format(arena, "%sinclude", tools->home));
    return command;
}

/* Only through the host compiler does any word arrive as it is, but then before the objects. */
static void add_nvcc_linker(struct ug_arena *arena, struct ug_strings *command,
                            struct ug_strings words)
{
    bool are_plain = true;
    UG_EACH (word, words)
        are_plain &= ug_is_plain_word(*word) && !strchr(*word, ',');
    for (size_t k = 0; k < words.count; k++) {
        const char *word = words.items[k];
        bool is_linkers = strcmp(word, "-Xlinker") == 0;
        if (!are_plain && is_linkers) {
            ug_pass_to_host(arena, command, word);
            ug_pass_to_host(arena, command, words.items[++k]);
        } else if (ug_starts_with(word, "-l") ? ug_is_plain_word(word) : ug_is_plain_path(word)) {
            UG_ADD(arena, command, word);
        } else {
            ug_pass_to_host(arena, command, word);
        }
    }
}

static bool link_program(struct ug_workshop *shop, const struct program *program,
                         struct ug_strings command, const char *name, struct ug_error *err)
{
    struct ug_arena *arena = shop->arena;
    const char *source = ug_save(arena, shop->scratch, name, program->driver.text, err);
    UG_ADD(arena, &command, "-o", in_folder(arena, shop->folder, "program"),
           in_folder(arena, program->runtime, "runner.o"),
           in_folder(arena, program->runtime, "machine.o"), source);
    if (program->driver.language == UG_LANGUAGE_CUDA)
        add_nvcc_linker(arena, &command, program->driver.flags.linker);
    else
        ug_strings_join(arena, &command, program->driver.flags.linker);
    UG_ADD(arena, &command, "-lm");
    return source && ug_compile(shop, command, NULL, err);
}

static bool make_program(struct ug_workshop *shop, const void *context, struct ug_error *err)
{
    const struct program *program = context;
    const struct ug_driver *driver = &program->driver;
    if (driver->language == UG_LANGUAGE_CUDA)
        return link_program(shop, program, cuda_command(shop->arena, program), "driver.cu", err);
    if (driver->language == UG_LANGUAGE_CXX)
        return link_program(shop, program, host_command(shop->arena, driver, false), "driver.cpp",
                            err);
    if (link_program(shop, program, host_command(shop->arena, driver, true), "driver.c", err))
        return true;
    /* The `run` block may be C++ though the sources are C. */
    struct ug_error as_cxx;
    return err->cause == UG_CAUSE_COMPILE &&
           link_program(shop, program, host_command(shop->arena, driver, false), "driver.cpp",
                        &as_cxx);
}

const char *ug_native_program(struct ug_arena *arena, const struct ug_build *build,
                              const struct ug_device *device, struct ug_error *err)
{
    struct program program = {.device = device};
    if (!ug_driver_make(arena, build, device ? UG_FOR_DEVICE : UG_FOR_HOST, &program.driver, err))
        return NULL;
    struct ug_recipe runtime = {build->tools, build->deadline, .make = make_runtime,
                                .context = device};
    UG_ADD(arena, &runtime.key, ug_exchange_source, ug_runner_source,
           device ? ug_device_source : ug_host_source);
    if (!(program.runtime = ug_cached(arena, &runtime, err)))
        return NULL;
    struct ug_recipe recipe = ug_driver_recipe(
        arena, &program.driver, device ? ug_format(arena, "on %s", device->arch) : "host");
    UG_ADD(arena, &recipe.key, basename(program.runtime));
    ug_strings_join(arena, &recipe.inputs, program.driver.flags.libraries);
    recipe.make = make_program;
    recipe.context = &program;
    const char *folder = ug_cached(arena, &recipe, err);
    return folder ? in_folder(arena, folder, "program") : NULL;
}

static bool save_driver(struct ug_workshop *shop, const void *name, struct ug_error *err)
{
    return ug_save(shop->arena, shop->folder, name, shop->recipe->key.items[0], err);
}

static struct ug_strings twin_command(struct ug_arena *arena, const struct ug_driver *driver,
                                      enum ug_language language)
{
    if (language != UG_LANGUAGE_CUDA)
        return host_command(arena, driver, language == UG_LANGUAGE_C);
    struct ug_choices flags = driver->flags;
    UG_ADD(arena, &flags.host, SEPARABLE);
    struct ug_strings command = ug_nvcc_command(arena, driver->build->tools, &flags);
    ug_strings_join(arena, &command, flags.device);
    return command;
}

static bool build_twin(struct ug_arena *arena, const struct ug_driver *driver,
                       enum ug_language language, int jobs, struct ug_twin *twin,
                       struct ug_error *err)
{
    static const char *const names[] = {[UG_LANGUAGE_C] = "driver.c",
                                        [UG_LANGUAGE_CXX] = "driver.cpp",
                                        [UG_LANGUAGE_CUDA] = "driver.cu"};
    struct ug_build build = *driver->build;
    struct ug_recipe recipe = {build.tools, build.deadline, .make = save_driver,
                               .context = names[language]};
    UG_ADD(arena, &recipe.key, driver->text, names[language]);
    const char *folder = ug_cached(arena, &recipe, err);
    if (!folder)
        return false;
    struct ug_code code = *build.code;
    code.files = (__typeof__(code.files)){0};
    UG_PUSH(arena, code.files, in_folder(arena, folder, names[language]));
    UG_EACH (path, build.code->files)
        if (ug_is_fortran(*path))
            UG_PUSH(arena, code.files, *path);
    build.code = &code;
    return ug_twin_of_driver(arena, &build, twin_command(arena, driver, language), jobs, twin, err);
}

bool ug_twin_of_side(struct ug_arena *arena, const struct ug_build *build, int jobs,
                     struct ug_twin *twin, struct ug_error *err)
{
    struct ug_driver driver;
    struct ug_error as_cxx;
    /* Without the plugin, nothing else is worth compiling. */
    if (!ug_plugin_flags(arena, build->tools, build->tools->gcc, "", build->deadline,
                         &(struct ug_strings){0}, err) ||
        !ug_driver_make(arena, build, UG_FOR_TWIN, &driver, err))
        return false;
    return build_twin(arena, &driver, driver.language, jobs, twin, err) ||
           (driver.language == UG_LANGUAGE_C && err->cause == UG_CAUSE_COMPILE &&
            build_twin(arena, &driver, UG_LANGUAGE_CXX, jobs, twin, &as_cxx));
}

static bool make_load(struct ug_workshop *shop, const void *arch, struct ug_error *err)
{
    struct ug_arena *arena = shop->arena;
    const char *source = ug_save(arena, shop->scratch, "load.cu", ug_load_source, err);
    struct ug_strings command = {0};
    UG_ADD(arena, &command, shop->recipe->tools->nvcc, "-arch", arch, "-o",
           in_folder(arena, shop->folder, "load"), source);
    return source && ug_save(arena, shop->scratch, "exchange.h", ug_exchange_source, err) &&
           ug_compile(shop, command, NULL, err);
}

const char *ug_load_program(struct ug_arena *arena, const struct ug_build *build,
                            const struct ug_device *device, struct ug_error *err)
{
    struct ug_recipe recipe = {build->tools, build->deadline, .make = make_load,
                               .context = device->arch};
    UG_ADD(arena, &recipe.key, ug_exchange_source, ug_load_source, device->arch);
    const char *folder = ug_cached(arena, &recipe, err);
    return folder ? in_folder(arena, folder, "load") : NULL;
}

struct ug_place ug_locate(struct ug_arena *arena, const struct ug_build *build, const char *program,
                          uint64_t address)
{
    struct ug_process lookup = {0};
    struct ug_error ignored;
    const char *addr2line = ug_program_find(arena, "addr2line");
    if (!address || !addr2line)
        return UG_NOWHERE;
    UG_ADD(arena, &lookup.arguments, addr2line, "--inlines", "-e", program,
           ug_format(arena, "%#" PRIx64, address));
    if (!ug_process_run(arena, &lookup, (struct ug_deadline){ug_now() + LOCATE_SECONDS}, &ignored))
        return UG_NOWHERE;
    char *rest = ug_true_paths(arena, build->code->root, lookup.output);
    for (char *line, *colon; (line = strsep(&rest, "\n"));)
        if ((colon = strrchr(line, ':'))) {
            *colon = '\0';
            if (ug_is_user_file(build->tools, line))
                return (struct ug_place){line, (int)strtol(colon + 1, NULL, 10)};
        }
    return UG_NOWHERE;
}
