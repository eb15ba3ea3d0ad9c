/* reference/ptx/statement.h: one PTX instruction as written, and what decodes it. */
#pragma once
#include "reference/ptx/module.h"

/* What a name in a function stands for. */
struct ug_binding {
    enum {
        UG_BINDS_REGISTER,     /* also a parameter that is a single value */
        UG_BINDS_ADDRESS,      /* the register holds the address of the thing named */
        UG_BINDS_KERNEL_PARAM, /* at `offset` in the launch's parameters */
        UG_BINDS_DEPOT,        /* the start of the function's local memory */
    } kind;
    uint32_t reg, size, range, offset;
    uint32_t shadowed; /* the binding that the name had before this scope */
    struct ug_lexeme name;
};

/* A register or a number. */
struct ug_atom {
    enum ug_number_kind number;
    uint64_t bits;
    uint32_t reg, size;
    bool negated;
};

struct ug_operand {
    struct ug_atom atoms[8]; /* several for {a, b} and for a|b */
    uint32_t count;
    bool is_vector;
    int64_t offset;            /* of an address */
    struct ug_binding binding; /* of the first name */
};

enum ug_mark {
    UG_MARK_LOW = 1 << 0,
    UG_MARK_HIGH = 1 << 1,
    UG_MARK_WIDE = 1 << 2,
    UG_MARK_CARRY = 1 << 3,
    UG_MARK_TO = 1 << 4,
    UG_MARK_INTEGRAL = 1 << 5, /* .rni and its kin */
    UG_MARK_NAN = 1 << 6,
    UG_MARK_RELU = 1 << 7,
    UG_MARK_ROUNDING = 1 << 8,
    UG_MARK_PAIR = 1 << 9, /* the first type is a pair, such as .f16x2 */
    UG_MARK_SOURCE_PAIR = 1 << 10,
    UG_MARK_TF32 = 1 << 11,
    UG_MARK_PREDICATE = 1 << 12,
    UG_MARK_TRANSPOSED = 1 << 13,
    UG_MARK_FULL = 1 << 14,
    UG_MARK_AWAY = 1 << 15,
    UG_MARK_FINITE = 1 << 16,
    UG_MARK_XORSIGN = 1 << 17,
};

struct ug_statement {
    enum ug_type types[4];
    uint32_t type_count, marks, flags, vector;
    enum ug_state_space space;
    uint8_t rounding, mode, outcomes;
    uint32_t rows, columns, depth; /* .m16n8k16 */
    bool column_major[2];
    uint32_t layout_count;
    struct ug_operand operands[6];
    uint32_t count;
    int variant; /* from the opcode's row: what tells it from others with the same decoder */
};

struct ug_depot_part {
    uint64_t start, end, base;
    uint32_t slot;
};

struct ug_decoder {
    struct ug_arena *arena; /* the body's */
    struct ug_arena scratch;
    struct ug_module *module;
    struct ug_function *function;
    struct ug_body *body;
    struct ug_lexer lexer;
    uint32_t site, carry;
    UG_LIST(struct ug_binding) bindings;
    struct ug_dictionary binding_numbers, labels, branch_tables;
    UG_LIST(struct ug_depot_part) depot;
};

/* Reads the function's text into function->inlinable. What it cannot decode becomes
 * UG_OP_UNSUPPORTED. */
void ug_parse_function(struct ug_function *function);

/* Names. */
void ug_bind(struct ug_decoder *d, struct ug_binding binding);
void ug_unbind_to(struct ug_decoder *d, size_t count);
void ug_declare(struct ug_decoder *d, const struct ug_declared *declaration);
uint32_t ug_label_named(struct ug_decoder *d, struct ug_lexeme name);
uint32_t ug_depot_address(struct ug_decoder *d, int64_t offset);
bool ug_parse_operand(struct ug_decoder *d, struct ug_operand *operand);

/* False if a modifier is unknown. `text` starts at the first dot. */
bool ug_parse_modifiers(struct ug_lexeme text, struct ug_statement *s);
/* Decodes the instruction whose opcode has just been taken, up to its semicolon. */
bool ug_decode_instruction(struct ug_decoder *d, struct ug_lexeme opcode);

/* Emitting. A `result` of 0 asks for a new register; the register is returned. */
uint32_t ug_emit(struct ug_decoder *d, struct ug_insn insn, uint32_t result, size_t count,
                 const uint32_t *sources);
#define UG_EMIT(d, insn, result, ...)                                                              \
    ug_emit(d, insn, result, UG_COUNT(((uint32_t[]){__VA_ARGS__})), (uint32_t[]){__VA_ARGS__})
void ug_emit_all(struct ug_decoder *d, struct ug_insn insn, size_t dst_count, size_t src_count,
                 const uint32_t *regs);
void ug_emit_branch(struct ug_decoder *d, uint32_t predicate, bool negated, uint32_t label);
void ug_emit_label(struct ug_decoder *d, uint32_t label);
uint32_t ug_emit_move(struct ug_decoder *d, uint32_t result, uint32_t source);
uint32_t ug_emit_part(struct ug_decoder *d, uint32_t result, uint32_t source, enum ug_type type,
                      unsigned index);
uint32_t ug_emit_special(struct ug_decoder *d, enum ug_special special, unsigned axis);
/* Sets `to` from a value of `type`, sign-extended if the register is wider. */
void ug_emit_result(struct ug_decoder *d, const struct ug_atom *to, uint32_t value,
                    enum ug_type type);
uint32_t ug_number(struct ug_decoder *d, uint64_t bits);
uint32_t ug_float_number(struct ug_decoder *d, enum ug_type type, double value);
/* The register that holds an atom, or operand k, as `type`. */
uint32_t ug_atom_register(struct ug_decoder *d, const struct ug_atom *atom, enum ug_type type);
uint32_t ug_source(struct ug_decoder *d, const struct ug_statement *s, unsigned k,
                   enum ug_type type);
/* Half 0 or 1 of a pair; or, for -1, the whole operand. */
uint32_t ug_source_half(struct ug_decoder *d, const struct ug_statement *s, unsigned k,
                        enum ug_type type, int half);

static inline uint32_t ug_result(const struct ug_statement *s)
{
    return s->operands[0].atoms[0].reg;
}

static inline struct ug_insn ug_plain(enum ug_op op, enum ug_type type)
{
    return (struct ug_insn){.op = op, .type = type, .from = type};
}

static inline struct ug_insn ug_with_mode(enum ug_op op, enum ug_type type, int mode)
{
    return (struct ug_insn){.op = op, .type = type, .from = type, .mode = mode};
}

static inline struct ug_insn ug_conversion(enum ug_op op, enum ug_type to, enum ug_type from,
                                           int mode)
{
    return (struct ug_insn){.op = op, .type = to, .from = from, .mode = mode};
}

/* Each is false for a form that is not supported. */
typedef bool ug_form(struct ug_decoder *d, const struct ug_statement *s);
ug_form ug_decode_integer, ug_decode_multiply, ug_decode_carry, ug_decode_invert, ug_decode_dot,
    ug_decode_narrow_multiply, ug_decode_sad, ug_decode_move, ug_decode_select;
ug_form ug_decode_permute, ug_decode_mask, ug_decode_extend, ug_decode_pack, ug_decode_video;
ug_form ug_decode_float, ug_decode_convert, ug_decode_setp, ug_decode_set, ug_decode_testp;
ug_form ug_decode_load, ug_decode_store, ug_decode_atomic, ug_decode_cvta, ug_decode_isspacep,
    ug_decode_async_copy, ug_decode_alloca;
ug_form ug_decode_mma, ug_decode_wmma_mma, ug_decode_wmma_move, ug_decode_ldmatrix,
    ug_decode_stmatrix, ug_decode_movmatrix;
ug_form ug_decode_mbarrier_init, ug_decode_mbarrier_arrive, ug_decode_mbarrier_test;
bool ug_decode_call(struct ug_decoder *d);
/* False if `name` is no math function of that many arguments. */
bool ug_decode_math_call(struct ug_decoder *d, const char *name, uint32_t result, size_t count,
                         const uint32_t *arguments);
/* The flags that --use_fast_math gives a float operation of the analysis build. */
uint32_t ug_fast_math_flags(const struct ug_decoder *d, int fn, enum ug_type type);
