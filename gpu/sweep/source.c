#include "gpu/sweep/source.h"

#include "gpu/cache.h"
#include "gpu/choices.h"
#include "gpu/embedded.h"
#include "gpu/paths.h"
#include "gpu/source/tokens.h"
#include "gpu/sweep/widen.h"

struct sweep_draft {
    const char *text;
    const struct ug_choices *flags;
    bool with_filter;
};

bool ug_expression_names(const char *expression, const char *name)
{
    struct ug_arena arena = {0};
    struct ug_tokens tokens;
    ug_tokenize(&tokens, &arena, expression, NULL);
    bool found = ug_find(&tokens, 1, tokens.count, name);
    ug_arena_free(&arena);
    return found;
}

static const char *plain_text(struct ug_arena *arena, const struct ug_sweep_text *text)
{
    struct ug_writer out = {arena};
    bool is_half = text->type == UG_HALF, is_bfloat = text->type == UG_BFLOAT16;
    if (is_half || is_bfloat)
        ug_putf(&out, "#include <cuda_%s16.h>\n", is_half ? "fp" : "bf");
    UG_EACH (file, text->code.files)
        ug_putf(&out, "#include \"%s\"\n", ug_portable_path(arena, text->code.root, *file));
    ug_putf(&out,
            "#line 1 \"" UG_SWEEP_FILE "\"\n"
            "typedef %s ug_real;\n"
            "__device__ inline ug_real ug_value(ug_real x, ug_real y) { return (%s\n); }\n"
            "__device__ inline double ug_reference(ug_real x, ug_real y) { return (%s\n); }\n%s",
            is_bfloat ? "__nv_bfloat16" : ug_types[text->type].name, text->expression,
            text->reference, ug_evaluate_source);
    return ug_written(&out);
}

static const char *wide_text(struct ug_workshop *shop, const struct sweep_draft *draft,
                             struct ug_error *err)
{
    struct ug_arena *arena = shop->arena;
    const struct ug_toolchain *tools = shop->recipe->tools;
    const char *plain = ug_save(arena, shop->scratch, "sweep.cu",
                                ug_format(arena, "%s%s", draft->flags->prologue, draft->text), err);
    struct ug_strings command = ug_nvcc_command(arena, tools, draft->flags);
    UG_ADD(arena, &command, "-E", "-o", ug_format(arena, "%s/plain.ii", shop->scratch), plain);
    const char *expanded = plain && ug_compile(shop, command, NULL, err)
                               ? ug_load(arena, shop->scratch, "plain.ii", err)
                               : NULL;
    return expanded ? ug_widen(arena, expanded, tools->home, "ug_reference") : NULL;
}

static bool make_source(struct ug_workshop *shop, const void *context, struct ug_error *err)
{
    const struct sweep_draft *draft = context;
    const char *text = draft->text;
    if (draft->with_filter) {
        const char *wide = wide_text(shop, draft, err);
        if (!wide)
            return false;
        text =
            ug_format(shop->arena, "%snamespace ug_wide {\n%s}\n%s", text, wide, ug_filter_source);
    }
    return ug_save(shop->arena, shop->folder, "sweep.cu", text, err);
}

bool ug_sweep_code(struct ug_arena *arena, const struct ug_toolchain *tools,
                   const struct ug_sweep_text *text, bool with_filter, struct ug_deadline deadline,
                   struct ug_code *code, struct ug_error *err)
{
    struct ug_choices flags;
    if (!ug_read_choices(arena, &(struct ug_build){tools, &text->code, .deadline = deadline}, false,
                         &flags, err))
        return false;
    struct sweep_draft draft = {plain_text(arena, text), &flags, with_filter};
    struct ug_recipe recipe = {tools,
                               deadline,
                               text->code.root,
                               .folders = flags.folders,
                               .make = make_source,
                               .context = &draft};
    UG_ADD(arena, &recipe.key, "sweep", ug_rewriters_checksum, draft.text,
           with_filter ? ug_filter_source : "", flags.target.source, flags.prologue,
           flags.identity ? flags.identity : "");
    ug_strings_join(arena, &recipe.key, flags.preprocessor);
    const char *folder = ug_cached(arena, &recipe, err);
    if (!folder)
        return false;
    const char *path = ug_format(arena, "%s/sweep.cu", folder);
    *code = (struct ug_code){
        .root = text->code.root,
        .flags = text->code.flags,
        .arch = text->code.arch,
        .run = with_filter ? "ug_filter(x, y, got, want, counts, task, count(x));"
                           : "ug_evaluate(x, y, got, want, task, count(x));",
        .run_place = {UG_SWEEP_FILE, 1},
        .is_port = true,
    };
    UG_PUSH(arena, code->files, path);
    return true;
}
