/* reference/ptx/load.c: compiles everything that a run can reach. */
#include "reference/ptx/load.h"

#include "reference/ptx/passes.h"
#include "reference/ptx/statement.h"

enum { ROUNDS = 3, MAX_INLINE_DEPTH = 200 };

static void run_pass(struct ug_pass *pass, void (*step)(struct ug_pass *))
{
    step(pass);
    ug_arena_free(&pass->scratch);
}

/* A short memcpy is how C reads a float's bits: as a load and a store, the passes see through it.
 */
static void open_short_copies(struct ug_pass *pass)
{
    __typeof__(pass->body->code) code = {0};
    UG_EACH (insn, pass->body->code) {
        bool copies = insn->op == UG_OP_EXTERN && insn->src_count == 4 &&
                      strcmp(ug_library_name(insn->callee->name), "memcpy") == 0;
        struct ug_value size = pass->body->values.items[copies ? ug_sources(insn)[2] : 0];
        if (size.kind != UG_VALUE_CONSTANT ||
            (size.bits != 2 && size.bits != 4 && size.bits != 8)) {
            UG_PUSH(pass->arena, code, *insn);
            continue;
        }
        uint32_t to = ug_sources(insn)[0], value = ug_new_register(pass->arena, pass->body);
        struct ug_insn step = {UG_OP_LOAD, ug_unsigned_type(size.bits), .flags = UG_UNALIGNED,
                               .site = insn->site};
        ug_set_operands(pass->arena, UG_PUSH(pass->arena, code, step), 1, 1,
                        (uint32_t[]){value, ug_sources(insn)[1]});
        step.op = UG_OP_STORE;
        ug_set_operands(pass->arena, UG_PUSH(pass->arena, code, step), 0, 2,
                        (uint32_t[]){to, value});
        if (insn->dst_count)
            ug_set_operands(pass->arena, UG_PUSH(pass->arena, code, (struct ug_insn){UG_OP_MOV}), 1,
                            1, (uint32_t[]){insn->regs[0], to});
    }
    pass->body->code = code;
}

static void simplify(struct ug_pass *pass)
{
    for (int round = 0; round < ROUNDS; round++) {
        run_pass(pass, ug_tidy_flow);
        run_pass(pass, ug_mark_undefined);
        run_pass(pass, ug_propagate);
        if (round == 0)
            run_pass(pass, open_short_copies);
        run_pass(pass, ug_remove_dead);
        if (round < ROUNDS - 1)
            run_pass(pass, ug_scalarise);
    }
    run_pass(pass, ug_tidy_flow);
}

static void finish(struct ug_program *program, struct ug_function *function)
{
    struct ug_body body = function->inlinable;
    struct ug_pass pass = {program, program->arena, .body = &body};
    body.code.items =
        ug_copy(pass.arena, body.code.items, body.code.count * sizeof *body.code.items);
    body.code.capacity = body.code.count;
    UG_EACH (insn, body.code)
        if (insn->regs)
            ug_set_operands(pass.arena, insn, insn->dst_count, insn->src_count, insn->regs);
    run_pass(&pass, ug_mark_swap_loops);
    run_pass(&pass, ug_coalesce);
    run_pass(&pass, ug_tidy_flow);
    ug_lay_out(&pass, function);
    ug_arena_free(&pass.scratch);
}

static void compile(struct ug_program *program, struct ug_function *function, int depth)
{
    function->is_recursive |= function->state == UG_COMPILING;
    if (function->state != UG_UNSEEN || !function->source || depth > MAX_INLINE_DEPTH)
        return;
    function->state = UG_COMPILING;
    ug_parse_function(function);
    struct ug_pass pass = {program, program->arena, .body = &function->inlinable};
    bool is_shipping = function->module->analysis;
    run_pass(&pass, ug_tidy_flow);
    UG_EACH (insn, function->inlinable.code) {
        if (insn->op != UG_OP_CALL)
            continue;
        function->calls_by_pointer |= !insn->callee;
        if (insn->callee) {
            UG_PUSH(program->arena, function->callees, insn->callee);
            compile(program, program->functions.items[insn->callee->index], depth + 1);
        }
    }
    /* The shipping build keeps its calls, since their frames are what overflows a stack. */
    if (!is_shipping)
        run_pass(&pass, ug_inline_calls);
    simplify(&pass);
    if (is_shipping && !function->module->lifted->no_contraction) {
        run_pass(&pass, ug_contract);
        run_pass(&pass, ug_propagate);
        run_pass(&pass, ug_remove_dead);
    }
    UG_EACH (resources, function->module->lifted->resources)
        if (strcmp(resources->function, function->name) == 0)
            function->resources = *resources;
    finish(program, function);
    function->state = UG_COMPILED;
}

static void compile_reached(struct ug_module *module)
{
    for (size_t i = 0; i < module->reached.count && !module->too_large; i++) {
        const struct ug_symbol *symbol = module->reached.items[i];
        if (symbol->function)
            compile(module->program, symbol->function, 0);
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
        pass.body = &function->inlinable;
        if (!function->module->analysis)
            ug_warn_of_promotions(&pass);
    }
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
    compile_reached(module);
    bool too_large = module->too_large;
    if (shipping) {
        struct ug_module *optimised = open_module(program, shipping, module, options.plain);
        UG_EACH (symbol, module->reached)
            if ((*symbol)->function && (*symbol)->function->is_kernel)
                (*symbol)->function->shipping =
                    reach_function(optimised, (*symbol)->function->name);
        compile_reached(optimised);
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
