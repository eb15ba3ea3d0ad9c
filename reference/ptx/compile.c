#include "reference/ptx/compile.h"

#include "reference/ptx/passes.h"
#include "reference/ptx/print.h"
#include "reference/ptx/statement.h"

enum { MAX_INLINE_DEPTH = 200 };

static void compile_callees(struct ug_pass *pass)
{
    UG_EACH (insn, pass->body->code) {
        pass->function->calls_by_pointer |= insn->op == UG_OP_CALL && !insn->callee;
        if (insn->op != UG_OP_CALL || !insn->callee)
            continue;
        UG_PUSH(pass->program->arena, pass->function->callees, insn->callee);
        ug_compile_function(pass->program->functions.items[insn->callee->index], pass->options,
                            pass->depth + 1);
    }
}

#define KEPT(arena, list)                                                                          \
    {                                                                                              \
        ug_copy(arena, (list).items, (list).count * sizeof *(list).items), (list).count,           \
            (list).count                                                                           \
    }

static struct ug_body copy_of(struct ug_arena *arena, const struct ug_body *body)
{
    struct ug_body copy = {KEPT(arena, body->code),  KEPT(arena, body->values),
                           KEPT(arena, body->slots), .param_count = body->param_count,
                           body->label_count,        body->result};
    UG_EACH (insn, copy.code)
        insn->regs =
            ug_copy(arena, insn->regs, (insn->dst_count + insn->src_count) * sizeof *insn->regs);
    return copy;
}

static void parse(struct ug_pass *pass)
{
    struct ug_function *function = pass->function;
    if (function->parsed.code.count) {
        *pass->body = copy_of(pass->arena, &function->parsed);
        return;
    }
    ug_parse_function(function, pass->arena, pass->body);
    if (!pass->program->keeps_parsed || function->module->analysis)
        return;
    ug_tidy_flow(pass); /* which drops the locations, so that no chart is made */
    function->parsed = copy_of(pass->program->arena, pass->body);
}

/* Callers inline the body as it is now. */
static void keep_for_callers(struct ug_pass *pass)
{
    pass->function->inlinable = copy_of(pass->program->arena, pass->body);
}

/* Three rounds, since a local that becomes a register may free another one of its address. The
 * shipping build keeps its calls, whose frames are what overflows a stack. */
const struct ug_pass_info ug_passes[] = {
    {"parse", parse},
    {"chart", ug_chart_flow, .where = UG_IN_ANALYSIS},
    {"tidy", ug_tidy_flow},
    {"callees", compile_callees},
    {"inline", ug_inline_calls, .only_optimises = true, UG_IN_ANALYSIS},

    {"tidy", ug_tidy_flow, .only_optimises = true},
    {"undefined", ug_mark_undefined},
    {"propagate", ug_propagate, .only_optimises = true},
    {"dead", ug_remove_dead, .only_optimises = true},
    {"scalarise", ug_scalarise, .only_optimises = true},

    {"tidy", ug_tidy_flow, .only_optimises = true},
    {"undefined", ug_mark_undefined},
    {"propagate", ug_propagate, .only_optimises = true},
    {"dead", ug_remove_dead, .only_optimises = true},
    {"scalarise", ug_scalarise, .only_optimises = true},

    {"tidy", ug_tidy_flow, .only_optimises = true},
    {"undefined", ug_mark_undefined},
    {"propagate", ug_propagate, .only_optimises = true},
    {"dead", ug_remove_dead, .only_optimises = true},
    {"tidy", ug_tidy_flow, .only_optimises = true},

    {"fuse", ug_contract, .where = UG_WHERE_PTXAS_FUSES},
    {"propagate", ug_propagate, .only_optimises = true, UG_WHERE_PTXAS_FUSES},
    {"dead", ug_remove_dead, .only_optimises = true, UG_WHERE_PTXAS_FUSES},

    {"keep", keep_for_callers},
    {"swap-loops", ug_mark_swap_loops},
    {"polls", ug_mark_polls},
    {"coalesce", ug_coalesce, .only_optimises = true},
    {"tidy", ug_tidy_flow, .only_optimises = true},
    {"layout", ug_lay_out},
    {0},
};

static bool is_named(const char *wanted, const char *name)
{
    return wanted && strcmp(wanted, name) == 0;
}

static bool applies(const struct ug_pass_info *row, const struct ug_module *module,
                    const char *leave_out)
{
    if (module->analysis)
        return row->where == UG_IN_BOTH_BUILDS ||
               (row->where == UG_WHERE_PTXAS_FUSES && !module->lifted->no_contraction);
    return row->where != UG_WHERE_PTXAS_FUSES &&
           !(row->only_optimises && (is_named(leave_out, "all") || is_named(leave_out, row->name)));
}

void ug_compile_function(struct ug_function *function, const struct ug_pass_options *options,
                         int depth)
{
    function->is_recursive |= function->state == UG_COMPILING;
    if (function->state != UG_UNSEEN || !function->source || depth > MAX_INLINE_DEPTH)
        return;
    function->state = UG_COMPILING;
    struct ug_program *program = function->module->program;
    struct ug_arena drafts = {0}; /* many times the size of what is kept */
    struct ug_body body = {0};
    struct ug_pass pass = {program, &drafts, .body = &body, function, options, depth};
    for (const struct ug_pass_info *row = ug_passes; row->name; row++) {
        if (!applies(row, function->module, options->leave_out))
            continue;
        row->run(&pass);
        ug_arena_free(&pass.scratch);
        if (!is_named(options->print_after, row->name))
            continue;
        fprintf(options->listing, "%s%s after pass %td, %s\n", function->name,
                function->module->analysis ? " (shipping)" : "", row - ug_passes + 1, row->name);
        ug_print_body(options->listing, program, function, pass.body);
    }
    ug_arena_free(&drafts);
    UG_EACH (resources, function->module->lifted->resources)
        if (strcmp(resources->function, function->name) == 0)
            function->resources = *resources;
    function->state = UG_COMPILED;
}

static void forget_code(struct ug_program *program, struct ug_function *function)
{
    if (function->state != UG_COMPILED || !function->parsed.code.count)
        return;
    function->state = UG_UNSEEN;
    function->laid_out = (struct ug_body){0};
    function->callees.count = 0;
    UG_EACH (caller, program->functions)
        UG_EACH (callee, (*caller)->callees)
            if (*callee == function)
                forget_code(program, *caller);
}

void ug_compile_again(struct ug_function *function)
{
    struct ug_program *program = function->module->program;
    forget_code(program, function);
    UG_EACH (each, program->functions)
        if ((*each)->parsed.code.count)
            ug_compile_function(*each, &(struct ug_pass_options){0}, 0);
}
