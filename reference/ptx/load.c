/* reference/ptx/load.c: compiles everything that a run can reach. */
#include "reference/ptx/load.h"

#include "reference/ptx/module.h"
#include "reference/ptx/passes.h"

static void compile_reached(struct ug_module *module, const struct ug_pass_options *options)
{
    for (size_t i = 0; i < module->reached.count && !module->too_large; i++) {
        const struct ug_symbol *symbol = module->reached.items[i];
        if (symbol->function)
            ug_compile_function(symbol->function, options, 0);
        else
            ug_symbol_initialise(module, symbol);
    }
}

static void mark_reachable(const struct ug_function *function, bool *reached)
{
    if (reached[function->index])
        return;
    reached[function->index] = true;
    UG_EACH (callee, function->callees)
        mark_reachable(*callee, reached);
}

static bool is_stateless(const struct ug_function *library_function)
{
    static const char *const names[] = {"memcpy", "memset", "vprintf", "__assertfail"};
    for (size_t k = 0; k < UG_COUNT(names); k++)
        if (strcmp(ug_library_name(library_function->name), names[k]) == 0)
            return true;
    return false;
}

static bool may_talk(const struct ug_function *function)
{
    UG_EACH (insn, function->laid_out.code)
        if (insn->op == UG_OP_ATOMIC || (insn->flags & UG_STRONG) ||
            (insn->op == UG_OP_EXTERN && !is_stateless(insn->callee)))
            return true;
    return function->has_alloca || function->calls_by_pointer;
}

static bool has_fine_order(const struct ug_function *function)
{
    const struct ug_body *body = &function->laid_out;
    UG_EACH (insn, body->code)
        if (insn->op == UG_OP_FENCE ||
            (ug_op_is(insn, UG_ACCESSES) && (insn->flags & UG_RELEASE)) ||
            (insn->op == UG_OP_BARRIER && insn->b) ||
            (insn->op == UG_OP_WARP_SYNC &&
             (uint32_t)body->values.items[insn->a].bits != UINT32_MAX))
            return true;
    return function->calls_by_pointer;
}

/* ptxas lays out a kernel's own shared variables as they are declared, and after them, in the order
 * of the text, the others that it uses. */
static void lay_out_other_shared(struct ug_program *program, struct ug_function *kernel,
                                 bool *is_used)
{
    uint8_t *skews = UG_NEW(program->arena, uint8_t, program->shared.count);
    UG_EACH (variable, kernel->shared)
        is_used[*variable] &= program->shared.items[*variable].declared_at < kernel->source;
    for (uint64_t end = kernel->own_shared;;) {
        size_t next = 0;
        for (size_t k = UG_RESERVED_SHARED + 1; k < program->shared.count; k++)
            if (is_used[k] && (!next || program->shared.items[k].declared_at <
                                            program->shared.items[next].declared_at))
                next = k;
        if (!next)
            return;
        uint64_t start = ug_aligned(end, program->shared.items[next].alignment);
        skews[next] = start % UG_WIDEST_ACCESS;
        kernel->shared_skews = skews;
        end = start + program->shared.items[next].size;
        is_used[next] = false;
    }
}

/* Sums up what a launch needs to know about everything that the kernel may call. */
static void survey_kernel(struct ug_program *program, struct ug_function *kernel)
{
    struct ug_pass pass = {program, program->arena};
    bool *reached = UG_NEW(&pass.scratch, bool, program->functions.count);
    bool *counted = UG_NEW(&pass.scratch, bool, program->shared.count);
    mark_reachable(kernel, reached);
    UG_EACH (each, program->functions) {
        struct ug_function *function = *each;
        if (!reached[function->index])
            continue;
        kernel->stack_is_unknown |= function->is_recursive || function->calls_by_pointer;
        UG_EACH (variable, function->shared) {
            if (!counted[*variable] && *variable != UG_RESERVED_SHARED)
                kernel->static_shared += program->shared.items[*variable].size;
            counted[*variable] = true;
        }
        kernel->blocks_may_talk |= may_talk(function);
        kernel->has_fine_order |= has_fine_order(function);
        pass.body = &function->inlinable;
        if (!function->module->analysis)
            ug_warn_of_promotions(&pass);
    }
    if (kernel->module->analysis)
        lay_out_other_shared(program, kernel, counted);
    ug_arena_free(&pass.scratch);
}

static struct ug_module *open_module(struct ug_program *program, const struct ug_lifted *lifted,
                                     struct ug_module *analysis, bool plain)
{
    struct ug_module *module = UG_NEW(program->arena, struct ug_module, 1);
    *module = (struct ug_module){.program = program, .lifted = lifted, .analysis = analysis};
    module->all_lines = plain && !lifted->user_files.count;
    ug_module_scan(module);
    ug_module_read_debug(module);
    return module;
}

static struct ug_symbol *find(const struct ug_module *module, const char *name)
{
    return ug_module_find(module, (struct ug_lexeme){name, strlen(name)});
}

static bool is_global(const struct ug_symbol *symbol)
{
    return symbol->declaration.space == UG_IN_GLOBAL || symbol->declaration.space == UG_IN_CONST;
}

static struct ug_function *reach_function(struct ug_module *module, const char *name)
{
    struct ug_symbol *symbol = find(module, name);
    if (!symbol || !symbol->function || !symbol->function->source)
        return NULL;
    ug_symbol_address(module, symbol);
    return symbol->function;
}

/* Marks what a run may start from. False if that is a run block, and there is none. */
static bool reach_roots(struct ug_module *module, bool plain)
{
    if (!plain) {
        module->program->run = reach_function(module, "__ulp_run");
        return module->program->run && module->program->run->is_kernel;
    }
    UG_EACH (each, module->symbols) {
        const struct ug_function *function = (*each)->function;
        if (function ? function->is_kernel && function->source : is_global(*each))
            ug_symbol_address(module, *each);
    }
    return true;
}

struct ug_program *ug_program_load_with(struct ug_arena *arena, const struct ug_lifted *analysis,
                                        const struct ug_lifted *shipping,
                                        struct ug_load_options options, struct ug_error *err)
{
    struct ug_program *program = UG_NEW(arena, struct ug_program, 1);
    *program = (struct ug_program){.arena = arena, .analysis = analysis};
    UG_PUSH(arena, program->sites, UG_NOWHERE);
    UG_PUSH(arena, program->variables, (struct ug_variable){0});
    for (int k = 0; k <= UG_RESERVED_SHARED; k++)
        UG_PUSH(arena, program->shared,
                (struct ug_object){.size = k == UG_RESERVED_SHARED ? 1024 : 0});
    struct ug_module *module = open_module(program, analysis, NULL, options.plain);
    program->module = module;
    if (!reach_roots(module, options.plain)) {
        ug_error_set(err, UG_CAUSE_COMPILE, UG_NOWHERE, "the lifted code has no run block");
        return NULL;
    }
    compile_reached(module, &options.passes);
    bool too_large = module->too_large;
    if (shipping) {
        struct ug_module *optimised = open_module(program, shipping, module, options.plain);
        UG_EACH (symbol, module->reached)
            if ((*symbol)->function && (*symbol)->function->is_kernel)
                (*symbol)->function->shipping =
                    reach_function(optimised, (*symbol)->function->name);
        compile_reached(optimised, &options.passes);
        too_large |= optimised->too_large;
    }
    if (too_large || program->locals.count > UG_MAX_OBJECTS) {
        ug_error_set(err, UG_CAUSE_LIMIT, UG_NOWHERE,
                     "the program is too large to interpret: the limits are 1 GiB a variable, "
                     "1,000 shared and 65,536 local variables, and 2 million registers a function");
        return NULL;
    }
    UG_EACH (function, program->functions)
        if ((*function)->is_kernel && *function != program->run)
            survey_kernel(program, *function);
    return program;
}

struct ug_program *ug_program_load(struct ug_arena *arena, const struct ug_lifted *analysis,
                                   const struct ug_lifted *shipping, struct ug_error *err)
{
    return ug_program_load_with(arena, analysis, shipping, (struct ug_load_options){0}, err);
}

const struct ug_function *ug_program_kernel(const struct ug_program *program, const char *name)
{
    const struct ug_symbol *symbol = find(program->module, name);
    const struct ug_function *function = symbol ? symbol->function : NULL;
    return function && function->is_kernel && function->state == UG_COMPILED ? function : NULL;
}

bool ug_program_variable(const struct ug_program *program, const char *name, uint64_t *address,
                         uint64_t *size)
{
    const struct ug_symbol *symbol = find(program->module, name);
    if (!symbol || symbol->function || !is_global(symbol) || !symbol->address)
        return false;
    *address = symbol->address;
    *size = symbol->declaration.size;
    return true;
}
