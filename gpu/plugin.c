#include "gpu/plugin.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "gpu/embedded.h"
#include "gpu/paths.h"

enum { OLDEST_GCC = 11 };

/* Each row undoes what the user's flags, or -O1, would do to the program before the hooks see it.
 */
static const char *const neutral_flags[] = {
    /* One level for all: inlining removes accessors, and the hooks' guards need the registers. */
    "-O1", "-fcaller-saves", "-fno-lto", "-fno-tree-vectorize", "-fno-tree-loop-vectorize",
    /* Arithmetic stays as written, and complex arithmetic is not left to libgcc. */
    "-fno-fast-math", "-fno-unsafe-math-optimizations", "-fno-associative-math",
    "-fno-reciprocal-math", "-fno-finite-math-only", "-fsigned-zeros", "-ftrapping-math",
    "-frounding-math", "-ffp-contract=off", "-fcx-fortran-rules", "-fno-ssa-backprop",
    /* One comparison stays one site. */
    "-fno-thread-jumps",
    /* What `&&` and `||` skip may be unset. */
    "--param=logical-op-non-short-circuit=0",
    /* What gcc learns of a function is no longer true once it has hooks. */
    "-fno-ipa-pure-const", "-fno-ipa-modref", "-fno-ipa-reference", "-fno-ipa-sra", "-fno-ipa-cp",
    "-fno-ipa-icf", "-fno-ipa-pta", "-fno-tree-pta", "-fno-partial-inlining",
    /* Code that works only when it is not optimised goes on working. */
    "-fno-strict-aliasing", "-fwrapv", "-fno-delete-null-pointer-checks",
    "-fno-aggressive-loop-optimizations",
    /* Calls keep their names. */
    "-U_FORTIFY_SOURCE", "-fno-sanitize=all",
    /* Hooks make code many times longer, and these passes slow its compiling for no gain. */
    "-fno-tree-dominator-opts", "-fno-tree-bit-ccp", "-fno-tree-reassoc", "-fno-tree-slsr",
    "-fno-forward-propagate", "-fno-if-conversion2", "-fno-cprop-registers", "-fno-dse",
    "-fno-shrink-wrap", "-fira-region=one",
    /* The user's own build has given the warnings. */
    "-w", "-fno-var-tracking", "-fno-var-tracking-assignments", NULL};

/* The first line that the compiler prints, or NULL if it fails. */
static const char *answer(struct ug_workshop *shop, const char *compiler, const char *option)
{
    struct ug_strings command = {0};
    struct ug_error ignored;
    const char *log;
    UG_ADD(shop->arena, &command, compiler, option);
    return ug_compile(shop, command, &log, &ignored)
               ? ug_strndup(shop->arena, log, strcspn(log, "\n"))
               : NULL;
}

static bool exists(const char *path)
{
    return path && *path == '/' && access(path, F_OK) == 0;
}

/* The folder of the plugin headers, or NULL. */
static const char *find_headers(struct ug_workshop *shop, const char *compiler, long *major,
                                struct ug_error *err)
{
    /* Compilers that pose as gcc have no specs. */
    const char *version = answer(shop, compiler, "-dumpversion");
    if (!version || !answer(shop, compiler, "-dumpspecs"))
        return ug_fail_null(
            err, UG_CAUSE_UNSUPPORTED, UG_NOWHERE,
            "%s is not gcc; host code can only be checked with gcc, g++ or gfortran", compiler);
    *major = strtol(version, NULL, 10);
    if (*major < OLDEST_GCC)
        return ug_fail_null(err, UG_CAUSE_UNSUPPORTED, UG_NOWHERE,
                            "%s is gcc %s; host code can only be checked with gcc %d or later",
                            compiler, version, OLDEST_GCC);
    const char *folder = answer(shop, compiler, "-print-file-name=plugin");
    if (!folder || !exists(ug_format(shop->arena, "%s/include/gcc-plugin.h", folder)))
        return ug_fail_null(err, UG_CAUSE_MACHINE, UG_NOWHERE,
                            "%s has no plugin headers, which checking host code needs; install the "
                            "package gcc-%ld-plugin-dev",
                            compiler, *major);
    if (!exists(answer(shop, compiler, "-print-prog-name=cc1plus")))
        return ug_fail_null(err, UG_CAUSE_MACHINE, UG_NOWHERE,
                            "%s cannot compile C++, which checking host code needs; install the "
                            "package g++-%ld",
                            compiler, *major);
    return ug_format(shop->arena, "%s/include", folder);
}

static bool make_plugin(struct ug_workshop *shop, const void *compiler, struct ug_error *err)
{
    struct ug_arena *arena = shop->arena;
    long major;
    const char *headers = find_headers(shop, compiler, &major, err);
    if (!headers)
        return false;
    struct ug_writer text = {arena};
    ug_putf(&text, "%sconst char ulp::toolkit[] = ", ug_plugin_source);
    ug_put_quoted(&text, shop->recipe->tools->home);
    ug_put(&text, ";\n");
    const char *source = ug_save(arena, shop->scratch, "plugin.cpp", ug_written(&text), err);
    if (!source || !ug_save(arena, shop->folder, "major", ug_format(arena, "%ld", major), err))
        return false;
    /* Not optimised: that would double the wait, and gcc's own passes take most of a compile. */
    struct ug_strings command = {0};
    UG_ADD(arena, &command, compiler, "-shared", "-fPIC", "-fno-rtti", "-fno-exceptions", "-w",
           "-s", "-isystem", headers, "-o", ug_format(arena, "%s/ulp.so", shop->folder), source,
           "-lstdc++");
    if (ug_compile(shop, command, NULL, err))
        return true;
    return err->cause == UG_CAUSE_COMPILE
               ? ug_fail(err, UG_CAUSE_MACHINE, UG_NOWHERE,
                         "the plugin for host code cannot be built with %s and the package "
                         "gcc-%ld-plugin-dev: %s",
                         (const char *)compiler, major, ug_strdup(arena, err->message))
               : false;
}

/* The same for the gcc, g++ and gfortran of one installation, which so share a plugin. */
static const char *installation(struct ug_arena *arena, const char *compiler)
{
    static const char *const drivers[] = {"gfortran", "g++", "gcc"};
    const char *path = ug_resolved_path(arena, compiler), *name = strrchr(path, '/');
    for (size_t k = 0; name && k < UG_COUNT(drivers); k++) {
        const char *found = strstr(name, drivers[k]);
        const char *gcc = found ? ug_format(arena, "%.*sgcc%s", (int)(found - path), path,
                                            found + strlen(drivers[k]))
                                : NULL;
        if (exists(gcc))
            return ug_format(arena, "%s %s", gcc, ug_file_stamp(arena, gcc));
    }
    /* A link such as ccache's may stand for any compiler, by its own name. */
    return ug_format(arena, "%s %s", compiler, ug_file_stamp(arena, compiler));
}

bool ug_plugin_flags(struct ug_arena *arena, const struct ug_toolchain *tools, const char *compiler,
                     const char *unit, struct ug_deadline deadline, struct ug_strings *flags,
                     struct ug_error *err)
{
    struct ug_recipe recipe = {tools, deadline, .make = make_plugin, .context = compiler};
    UG_ADD(arena, &recipe.key, ug_plugin_source, tools->home, installation(arena, compiler));
    const char *folder = ug_cached(arena, &recipe, err), *major;
    if (!folder || !(major = ug_load(arena, folder, "major", err)))
        return false;
    ug_strings_add(arena, flags, neutral_flags);
    /* Without it, gcc 11 forgets where code was inlined. */
    if (strtol(major, NULL, 10) == OLDEST_GCC)
        UG_ADD(arena, flags, "-g");
    UG_ADD(arena, flags, ug_format(arena, "-fplugin=%s/ulp.so", folder),
           ug_format(arena, "-fplugin-arg-ulp-unit=%s", unit));
    return true;
}

bool ug_compile_with_plugin(struct ug_workshop *shop, struct ug_strings command,
                            struct ug_error *err)
{
    static const char unfolded[] = "-frounding-math";
    const char *log;
    if (ug_compile(shop, command, &log, err))
        return true;
    if (!log || (!strstr(log, "constant") && !strstr(log, "variabl")))
        return false;
    struct ug_strings folding = {0};
    UG_EACH (word, command) {
        /* nvcc takes it inside an option of its own. */
        const char *at = strstr(*word, unfolded);
        UG_ADD(shop->arena, &folding,
               at ? ug_format(shop->arena, "%.*s-fno-%s", (int)(at - *word), *word, at + 2)
                  : *word);
    }
    return ug_compile(shop, folding, NULL, err);
}
