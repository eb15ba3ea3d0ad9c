/* reference/ptx/opcodes.c: every supported opcode, and the decoding of control flow. */
#include "reference/number/function.h"
#include "reference/ptx/statement.h"

static bool decode_nothing(struct ug_decoder *d, const struct ug_statement *s)
{
    (void)d, (void)s;
    return true;
}

/* A cache policy changes no value. */
static bool decode_policy(struct ug_decoder *d, const struct ug_statement *s)
{
    ug_emit_move(d, ug_result(s), 0);
    return true;
}

static bool decode_bare(struct ug_decoder *d, const struct ug_statement *s)
{
    bool returns_value = s->variant == UG_OP_RETURN && d->body->result;
    struct ug_insn insn = {.op = s->variant, .flags = s->flags & UG_BLOCK_SCOPE};
    ug_emit_all(d, insn, 0, returns_value, &d->body->result);
    return true;
}

static bool decode_activemask(struct ug_decoder *d, const struct ug_statement *s)
{
    ug_emit_move(d, ug_result(s), ug_emit_special(d, UG_SPECIAL_ACTIVE, 0));
    return true;
}

/* Results: the value and a predicate. Sources: the member mask, then the rest in order. */
static bool decode_collective(struct ug_decoder *d, const struct ug_statement *s)
{
    const struct ug_operand *results = &s->operands[0];
    uint32_t regs[8] = {ug_result(s), results->count > 1 ? results->atoms[1].reg : 0};
    bool by_predicate = s->variant == UG_OP_VOTE;
    size_t count = 2;
    if (s->count != (s->variant == UG_OP_SHUFFLE ? 5 : 3) || !s->mode ||
        (s->variant == UG_OP_REDUX && ug_is_float(s->types[0])))
        return false;
    regs[count++] = ug_source(d, s, s->count - 1, UG_UINT32);
    for (unsigned k = 1; k < s->count - 1; k++)
        regs[count++] = ug_source(d, s, k, by_predicate ? UG_UINT8 : s->types[0]);
    ug_emit_all(d, ug_with_mode(s->variant, s->types[0], s->mode), 2, count - 2, regs);
    return true;
}

static bool decode_warp_sync(struct ug_decoder *d, const struct ug_statement *s)
{
    uint32_t members = ug_source(d, s, 0, UG_UINT32);
    ug_emit_all(d, ug_plain(UG_OP_WARP_SYNC, UG_UINT32), 0, 1, &members);
    return true;
}

/* Sources: the barrier's number, its thread count or 0, and a predicate to reduce. */
static bool decode_barrier(struct ug_decoder *d, const struct ug_statement *s)
{
    unsigned reduces = s->mode && s->mode != UG_MODE_ARRIVE;
    uint32_t regs[] = {
        reduces ? ug_result(s) : 0,
        ug_source(d, s, reduces, UG_UINT32),
        s->count > 1 + 2 * reduces ? ug_source(d, s, reduces + 1, UG_UINT32) : 0,
        reduces ? ug_source(d, s, s->count - 1, UG_UINT8) : 0,
    };
    struct ug_insn insn = ug_with_mode(UG_OP_BARRIER, UG_UINT32, s->mode);
    insn.flags = (s->flags | s->variant) & UG_ALIGNED;
    ug_emit_all(d, insn, reduces, 3, regs + !reduces);
    return true;
}

static const struct opcode {
    const char *name;
    uint8_t operands; /* at least */
    ug_form *decode;
    int variant;
    ug_form *decode_float; /* where the last type is a float */
    int fn;
} opcodes[] = {
    {"mov", 2, ug_decode_move},
    {"ld", 2, ug_decode_load},
    {"ldu", 2, ug_decode_load},
    {"st", 2, ug_decode_store},
    {"add", 3, ug_decode_integer, UG_OP_ADD, ug_decode_float, UG_FN_ADD},
    {"sub", 3, ug_decode_integer, UG_OP_SUB, ug_decode_float, UG_FN_SUB},
    {"mul", 3, ug_decode_multiply, false, ug_decode_float, UG_FN_MUL},
    {"mad", 4, ug_decode_multiply, false, ug_decode_float, UG_FN_FMA},
    {"div", 3, ug_decode_integer, UG_OP_DIV, ug_decode_float, UG_FN_DIV},
    {"min", 3, ug_decode_integer, UG_OP_MIN, ug_decode_float, UG_FN_MIN},
    {"max", 3, ug_decode_integer, UG_OP_MAX, ug_decode_float, UG_FN_MAX},
    {"abs", 2, ug_decode_integer, UG_OP_ABS, ug_decode_float, UG_FN_ABS},
    {"neg", 2, ug_decode_invert, UG_OP_SUB, ug_decode_float, UG_FN_NEG},
    {"not", 2, ug_decode_invert, UG_OP_XOR},
    {"cnot", 2, ug_decode_invert, UG_OP_COMPARE},
    {"cvt.pack.sat.s16", 3, ug_decode_pack, -16},
    {"cvt.pack.sat.u16", 3, ug_decode_pack, 16},
    {"cvt.pack.sat.s8", 4, ug_decode_pack, -8},
    {"cvt.pack.sat.u8", 4, ug_decode_pack, 8},
    {"cvt.pack.sat.s4", 4, ug_decode_pack, -4},
    {"cvt.pack.sat.u4", 4, ug_decode_pack, 4},
    {"cvt.pack.sat.s2", 4, ug_decode_pack, -2},
    {"cvt.pack.sat.u2", 4, ug_decode_pack, 2},
    {"cvt", 2, ug_decode_convert},
    {"cvta", 2, ug_decode_cvta},
    {"setp", 3, ug_decode_setp},
    {"set", 3, ug_decode_set},
    {"selp", 4, ug_decode_select, false},
    {"slct", 4, ug_decode_select, true},
    {"ret", 0, decode_bare, UG_OP_RETURN},
    {"rem", 3, ug_decode_integer, UG_OP_REM},
    {"and", 3, ug_decode_integer, UG_OP_AND},
    {"or", 3, ug_decode_integer, UG_OP_OR},
    {"xor", 3, ug_decode_integer, UG_OP_XOR},
    {"shl", 3, ug_decode_integer, UG_OP_SHL},
    {"shr", 3, ug_decode_integer, UG_OP_SHR},
    {"shf", 4, ug_decode_integer, UG_OP_FUNNEL},
    {"popc", 2, ug_decode_integer, UG_OP_POPC},
    {"clz", 2, ug_decode_integer, UG_OP_CLZ},
    {"brev", 2, ug_decode_integer, UG_OP_BREV},
    {"bfind", 2, ug_decode_integer, UG_OP_BFIND},
    {"fns", 4, ug_decode_integer, UG_OP_FNS},
    {"bfe", 4, ug_decode_integer, UG_OP_BFE},
    {"bfi", 5, ug_decode_integer, UG_OP_BFI},
    {"bmsk", 3, ug_decode_mask},
    {"szext", 3, ug_decode_extend},
    {"prmt.b32.f4e", 4, ug_decode_permute, 0},
    {"prmt.b32.b4e", 4, ug_decode_permute, 1},
    {"prmt.b32.rc8", 4, ug_decode_permute, 2},
    {"prmt.b32.ecl", 4, ug_decode_permute, 3},
    {"prmt.b32.ecr", 4, ug_decode_permute, 4},
    {"prmt.b32.rc16", 4, ug_decode_permute, 5},
    {"prmt", 4, ug_decode_integer, UG_OP_PRMT},
    {"lop3", 5, ug_decode_integer, UG_OP_LOP3},
    {"addc", 3, ug_decode_carry, UG_OP_ADD},
    {"subc", 3, ug_decode_carry, UG_OP_SUB},
    {"madc", 4, ug_decode_multiply, true},
    {"mul24", 3, ug_decode_narrow_multiply},
    {"mad24", 4, ug_decode_narrow_multiply},
    {"sad", 4, ug_decode_sad},
    {"dp4a", 4, ug_decode_dot, 4},
    {"dp2a", 4, ug_decode_dot, 2},
    {"fma", 4, .decode_float = ug_decode_float, UG_FN_FMA},
    {"rcp", 2, .decode_float = ug_decode_float, UG_FN_RCP},
    {"sqrt", 2, .decode_float = ug_decode_float, UG_FN_SQRT},
    {"rsqrt", 2, .decode_float = ug_decode_float, UG_FN_RSQRT},
    {"sin", 2, .decode_float = ug_decode_float, UG_FN_SIN},
    {"cos", 2, .decode_float = ug_decode_float, UG_FN_COS},
    {"ex2", 2, .decode_float = ug_decode_float, UG_FN_EXP2},
    {"lg2", 2, .decode_float = ug_decode_float, UG_FN_LOG2},
    {"tanh", 2, .decode_float = ug_decode_float, UG_FN_TANH},
    {"copysign", 3, .decode_float = ug_decode_float, UG_FN_COPYSIGN},
    {"testp", 2, .decode_float = ug_decode_testp},
    {"atom", 3, ug_decode_atomic, true},
    {"red", 2, ug_decode_atomic, false},
    {"isspacep", 2, ug_decode_isspacep},
    {"alloca", 2, ug_decode_alloca},
    {"stacksave", 1, decode_nothing},
    {"stackrestore", 1, decode_nothing},
    {"fence.proxy.async", 0, decode_nothing},
    {"membar", 0, decode_bare, UG_OP_FENCE},
    {"fence", 0, decode_bare, UG_OP_FENCE},
    {"exit", 0, decode_bare, UG_OP_EXIT},
    {"trap", 0, decode_bare, UG_OP_TRAP},
    {"brkpt", 0, decode_bare, UG_OP_TRAP},
    {"bar.warp.sync", 1, decode_warp_sync},
    {"bar", 1, decode_barrier, UG_ALIGNED},
    {"barrier", 1, decode_barrier},
    {"shfl", 5, decode_collective, UG_OP_SHUFFLE},
    {"vote", 3, decode_collective, UG_OP_VOTE},
    {"match", 3, decode_collective, UG_OP_MATCH},
    {"redux", 3, decode_collective, UG_OP_REDUX},
    {"activemask", 1, decode_activemask},
    {"nanosleep", 1, decode_nothing},
    {"prefetch", 1, decode_nothing},
    {"createpolicy.fractional", 1, decode_policy},
    {"griddepcontrol.wait", 0, decode_nothing},
    {"griddepcontrol.launch_dependents", 0, decode_nothing},
    /* The copy is done at once, which is one of its legal timings. */
    {"cp.async.commit_group", 0, decode_nothing},
    {"cp.async.wait_group", 1, decode_nothing},
    {"cp.async.wait_all", 0, decode_nothing},
    {"cp.async.mbarrier.arrive.noinc", 1, ug_decode_mbarrier_arrive},
    {"cp.async.mbarrier.arrive", 1, decode_nothing},
    {"cp.async", 3, ug_decode_async_copy},
    {"mbarrier.init", 2, ug_decode_mbarrier_init},
    {"mbarrier.inval", 1, decode_nothing},
    {"mbarrier.arrive", 2, ug_decode_mbarrier_arrive, false},
    {"mbarrier.arrive_drop", 2, ug_decode_mbarrier_arrive, true},
    {"mbarrier.test_wait.parity", 3, ug_decode_mbarrier_test, true},
    {"mbarrier.try_wait.parity", 3, ug_decode_mbarrier_test, true},
    {"mbarrier.test_wait", 3, ug_decode_mbarrier_test, false},
    {"mbarrier.try_wait", 3, ug_decode_mbarrier_test, false},
    {"ldmatrix", 2, ug_decode_ldmatrix},
    {"stmatrix", 2, ug_decode_stmatrix},
    {"movmatrix", 2, ug_decode_movmatrix},
    {"vabsdiff2", 4, ug_decode_video, 2},
    {"vabsdiff4", 4, ug_decode_video, 4},
    {"mma", 4, ug_decode_mma},
    {"wmma.mma", 4, ug_decode_wmma_mma},
    {"wmma.load.a", 2, ug_decode_wmma_move, 'a'},
    {"wmma.load.b", 2, ug_decode_wmma_move, 'b'},
    {"wmma.load.c", 2, ug_decode_wmma_move, 'c'},
    {"wmma.store.d", 2, ug_decode_wmma_move, 'd'},
};

/* The length of `name` if the opcode is that, or that with modifiers; or else 0. */
static uint32_t match(struct ug_lexeme opcode, const char *name)
{
    uint32_t length = 0;
    while (name[length] && length < opcode.length && name[length] == opcode.text[length])
        length++;
    return !name[length] && (length == opcode.length || opcode.text[length] == '.') ? length : 0;
}

static bool decode_branch_table(struct ug_decoder *d)
{
    struct ug_operand index;
    if (!ug_parse_operand(d, &index) || !ug_accept(&d->lexer, ","))
        return false;
    struct ug_lexeme name = ug_take(&d->lexer);
    uint32_t at = ug_dictionary_get(&d->branch_tables, name.text, name.length), entry = 0;
    struct ug_lexer targets = ug_lex(d->function->source + at);
    for (bool more = at; more; more = ug_accept(&targets, ",")) {
        uint32_t chosen = UG_EMIT(d, ug_with_mode(UG_OP_COMPARE, UG_UINT32, UG_EQUAL), 0,
                                  index.atoms[0].reg, ug_number(d, entry++));
        ug_emit_branch(d, chosen, false, ug_label_named(d, ug_take(&targets)));
    }
    return at;
}

static bool decode_row(struct ug_decoder *d, const struct opcode *row, struct ug_lexeme modifiers)
{
    struct ug_statement s = {.variant = row->variant};
    if (!ug_parse_modifiers(modifiers, &s))
        return false;
    for (bool more = !ug_token_is(d->lexer.token, ";"); more; more = ug_accept(&d->lexer, ","))
        if (s.count == UG_COUNT(s.operands) || !ug_parse_operand(d, &s.operands[s.count++]))
            return false;
    ug_form *decode = row->decode;
    if (row->decode_float && s.type_count && ug_is_float(s.types[s.type_count - 1])) {
        decode = row->decode_float;
        s.variant = row->fn;
    }
    return decode && s.count >= row->operands && decode(d, &s);
}

bool ug_decode_instruction(struct ug_decoder *d, struct ug_lexeme opcode)
{
    if (match(opcode, "bra")) {
        ug_emit_branch(d, 0, false, ug_label_named(d, ug_take(&d->lexer)));
        return true;
    }
    if (match(opcode, "call"))
        return ug_decode_call(d);
    if (match(opcode, "brx.idx"))
        return decode_branch_table(d);
    for (const struct opcode *row = opcodes; row < opcodes + UG_COUNT(opcodes); row++) {
        uint32_t length = match(opcode, row->name);
        if (length)
            return decode_row(d, row,
                              (struct ug_lexeme){opcode.text + length, opcode.length - length});
    }
    return false;
}
