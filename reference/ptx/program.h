/* reference/ptx/program.h: PTX after decoding. No strings are left to look at during a run.
 *
 * A register holds its value zero-extended to 64 bits, and a predicate holds 0 or 1. Constants are
 * registers too. Whatever PTX can say in several ways is said in one, and only a branch has a
 * predicate. */
#pragma once
#include "base/lifted.h"
#include "base/type.h"
#include "reference/ptx/address.h"
#include "reference/ptx/dictionary.h"

enum ug_op {
    /* Integer operations: one result, no effect. */
    UG_OP_ADD,
    UG_OP_SUB,
    UG_OP_MUL,
    UG_OP_MUL_HIGH,
    UG_OP_MUL_WIDE,
    UG_OP_MAD,
    UG_OP_DIV,
    UG_OP_REM,
    UG_OP_MIN,
    UG_OP_MAX,
    UG_OP_ABS,
    UG_OP_AND,
    UG_OP_OR,
    UG_OP_XOR,
    UG_OP_SHL,
    UG_OP_SHR,
    UG_OP_FUNNEL,
    UG_OP_POPC,
    UG_OP_CLZ,
    UG_OP_BREV,
    UG_OP_BFIND,
    UG_OP_FNS,
    UG_OP_BFE,
    UG_OP_BFI,
    UG_OP_PRMT,
    UG_OP_LOP3,
    UG_OP_RESIZE,
    UG_OP_COMPARE,
    UG_OP_INDEX, /* a + (b << c), with b widened from `from` */
    /* Moves: wide values and the marks of unwritten data travel with the bits. */
    UG_OP_MOV,
    UG_OP_SELECT,
    UG_OP_PACK,    /* two values of `type`, the low one first */
    UG_OP_EXTRACT, /* the value of `type` that starts at byte `mode` */
    /* Float operations, done by the run's number system. Their operands have the type `from`, and
     * UG_OP_FLOAT's mode is its row in ug_functions. */
    UG_OP_FLOAT,
    UG_OP_FLOAT_COMPARE,
    UG_OP_CLASSIFY,
    UG_OP_TO_INTEGER,
    UG_OP_FROM_INTEGER,
    UG_OP_UNDEFINED,
    UG_OP_SPECIAL,
    UG_OP_LOAD_PARAM,
    /* From here on an instruction is kept even if nothing uses its result. */
    UG_OP_LOAD,
    UG_OP_STORE,
    UG_OP_ATOMIC,
    UG_OP_FENCE,
    UG_OP_ALLOCA,
    UG_OP_EXTERN,
    /* From here on a lane may stop or go elsewhere. */
    UG_OP_SHUFFLE,
    UG_OP_VOTE,
    UG_OP_MATCH,
    UG_OP_REDUX,
    UG_OP_WARP_SYNC,
    UG_OP_BARRIER,
    UG_OP_CALL,
    UG_OP_BRANCH,
    UG_OP_RETURN,
    UG_OP_EXIT,
    UG_OP_TRAP,
    UG_OP_UNSUPPORTED,
    UG_OP_LABEL,
};

/* A comparison's mode is the set of outcomes that make it true. */
enum { UG_LESS = 1, UG_EQUAL = 2, UG_GREATER = 4, UG_UNORDERED = 8 };
/* Likewise for UG_OP_CLASSIFY. */
enum { UG_IS_ZERO = 1, UG_IS_SUBNORMAL = 2, UG_IS_NORMAL = 4, UG_IS_INFINITE = 8, UG_IS_NAN = 16 };

/* The modes of atomics, reductions, shuffles, votes and barriers. */
enum ug_mode {
    UG_MODE_NONE,
    UG_MODE_ADD,
    UG_MODE_MIN,
    UG_MODE_MAX,
    UG_MODE_AND,
    UG_MODE_OR,
    UG_MODE_XOR,
    UG_MODE_INC,
    UG_MODE_DEC,
    UG_MODE_EXCH,
    UG_MODE_CAS,
    UG_MODE_UP,
    UG_MODE_DOWN,
    UG_MODE_BFLY,
    UG_MODE_IDX,
    UG_MODE_ALL,
    UG_MODE_ANY,
    UG_MODE_UNI,
    UG_MODE_BALLOT,
    UG_MODE_POPC,
    UG_MODE_ARRIVE,
    UG_MODE_LEFT,
    UG_MODE_RIGHT,
};

enum ug_special {
    UG_SPECIAL_THREAD,
    UG_SPECIAL_BLOCK_SIZE,
    UG_SPECIAL_BLOCK,
    UG_SPECIAL_GRID_SIZE,
    UG_SPECIAL_LANE,
    UG_SPECIAL_WARP,
    UG_SPECIAL_LANES_EQ,
    UG_SPECIAL_LANES_LT,
    UG_SPECIAL_LANES_LE,
    UG_SPECIAL_LANES_GT,
    UG_SPECIAL_LANES_GE,
    UG_SPECIAL_ACTIVE,
    UG_SPECIAL_CLOCK,
    UG_SPECIAL_WORKSPACE, /* its axis is 0 for the low half */
    UG_SPECIAL_DYNAMIC_SHARED,
};

enum {
    UG_NEGATED = 1 << 0, /* a branch that is taken when its predicate is false */
    UG_FTZ = 1 << 1,
    UG_APPROX = 1 << 2,
    UG_SATURATE = 1 << 3, /* for shf, .clamp; for bfind, .shiftamt */
    UG_FUSIBLE = 1 << 4,  /* a mul, add or sub with no rounding modifier; an instruction's guard */
    UG_SHARED = 1 << 5,   /* the address is a 32-bit shared one */
    UG_VOLATILE = 1 << 6,
    UG_STRONG = 1 << 7, /* a load or store that is atomic */
    UG_RELEASE = 1 << 8,
    UG_BLOCK_SCOPE = 1 << 9,
    UG_ALIGNED = 1 << 10,     /* a barrier that all threads must reach at one instruction */
    UG_MAKES_FLOAT = 1 << 11, /* integer arithmetic whose result is then read as a float */
    UG_TENSOR = 1 << 12,      /* part of a tensor-core sum, whose rounding is unspecified */
    UG_FULL_RANGE = 1 << 13,  /* div.full, which unlike div.approx takes any divisor */
    UG_TIES_AWAY = 1 << 14,
    UG_OBSERVED = 1 << 16,  /* an atomic whose result is used */
    UG_UNALIGNED = 1 << 15, /* an access that stands for a memcpy */
};

/* The instructions that the interpreter has a case of their own for. */
enum ug_fast {
    UG_FAST_NONE,
    UG_FAST_MOV,
    UG_FAST_SELECT,
    UG_FAST_LOW32,
    UG_FAST_WIDEN32,
    UG_FAST_ADD32,
    UG_FAST_ADD64,
    UG_FAST_SUB32,
    UG_FAST_SUB64,
    UG_FAST_MUL32,
    UG_FAST_MUL64,
    UG_FAST_MAD32,
    UG_FAST_MUL_WIDE_S32,
    UG_FAST_MUL_WIDE_U32,
    UG_FAST_AND,
    UG_FAST_OR,
    UG_FAST_XOR,
    UG_FAST_SHL32,
    UG_FAST_SHL64,
    UG_FAST_SHR_UNSIGNED,
    UG_FAST_SHR_S32,
    UG_FAST_MIN_S32,
    UG_FAST_MAX_S32,
    UG_FAST_DIV_S32,
    UG_FAST_DIV_U32,
    UG_FAST_REM_S32,
    UG_FAST_REM_U32,
    UG_FAST_INDEX_S32,
    UG_FAST_INDEX,
    UG_FAST_EQUAL,
    UG_FAST_UNEQUAL,
    UG_FAST_LESS_S32,
    UG_FAST_AT_LEAST_S32,
    UG_FAST_LESS_S64,
    UG_FAST_AT_LEAST_S64,
    UG_FAST_LESS_UNSIGNED,
    UG_FAST_AT_LEAST_UNSIGNED,
    UG_FAST_LOAD32,
    UG_FAST_LOAD64,
    UG_FAST_STORE32,
    UG_FAST_STORE64,
    UG_FAST_JUMP,
    UG_FAST_BRANCH,
    /* From here on, only for IEEE arithmetic that rounds to nearest. */
    UG_FAST_ADD_F32,
    UG_FAST_SUB_F32,
    UG_FAST_MUL_F32,
    UG_FAST_DIV_F32,
    UG_FAST_FMA_F32,
    UG_FAST_NEG_F32,
    UG_FAST_ABS_F32,
    UG_FAST_SQRT_F32,
    UG_FAST_COMPARE_F32,
    UG_FAST_F32_OF_S32,
    UG_FAST_F32_OF_F64,
    UG_FAST_F64_OF_F32,
    UG_FAST_ADD_F64,
    UG_FAST_SUB_F64,
    UG_FAST_MUL_F64,
    UG_FAST_DIV_F64,
    UG_FAST_FMA_F64,
    UG_FAST_NEG_F64,
    UG_FAST_ABS_F64,
    UG_FAST_SQRT_F64,
    UG_FAST_COMPARE_F64,
    UG_FAST_F64_OF_S32,
    /* What a run puts in the place of others. */
    UG_FAST_WIDE,
    UG_FAST_TAGGED_MOV,
};

enum { UG_MAX_OPERANDS = 128, UG_MULTIPROCESSORS = 132 };

struct ug_insn {
    uint8_t op, type, from, mode, rounding;
    uint8_t dst_count, src_count;
    uint8_t fast; /* enum ug_fast */
    uint32_t flags;
    uint32_t d, a, b, c; /* the first result and sources, copied from regs when code is laid out */
    uint32_t site;       /* in ug_program.sites; 0 outside the user's files */
    uint32_t id;         /* float operations: their index in a run's activity */
    uint32_t *regs;      /* results, then sources */
    union {
        int64_t offset; /* of an address; a label's number; once laid out, a branch's distance */
        const struct ug_function *callee; /* NULL for an indirect call */
        const char *text;                 /* UG_OP_UNSUPPORTED */
    };
};

static inline uint32_t *ug_sources(const struct ug_insn *insn)
{
    return insn->regs + insn->dst_count;
}

enum ug_value_kind {
    UG_VALUE_VARIABLE,
    UG_VALUE_CONSTANT,
    UG_VALUE_LITERAL, /* a constant that may be a float from the source */
    UG_VALUE_LOCAL,   /* the address `bits` bytes into slot `slot` */
};

/* What a register is. Register 0 is the constant 0, and stands for "none". */
struct ug_value {
    uint64_t bits;
    uint32_t slot;
    uint32_t kind;
};

/* A variable, as messages name it and bounds checks measure it. */
struct ug_object {
    const char *name;
    uint64_t size;
    uint32_t element_size; /* 0 if unknown */
};

/* A local object's place in one function's frame. */
struct ug_slot {
    uint32_t object, position;
};

/* Code that the passes work on. Parameters are registers 1 to param_count; a struct is passed, and
 * returned, through its address. */
struct ug_body {
    UG_LIST(struct ug_insn) code;
    UG_LIST(struct ug_value) values;
    UG_LIST(struct ug_slot) slots;
    struct ug_dictionary constants;
    uint32_t param_count, label_count;
    uint32_t result; /* the register that is returned, or 0 */
};

struct ug_extent {
    uint32_t offset, size;
};

struct ug_function {
    const char *name;  /* as in the PTX */
    const char *title; /* as in the source */
    struct ug_module *module;
    const char *header, *source; /* the text of its parameters and body; no source if extern */
    enum { UG_UNSEEN, UG_COMPILING, UG_COMPILED } state;
    bool is_kernel;
    uint32_t index, site;
    struct ug_body inlinable; /* simplified, with labels */
    struct ug_body laid_out;  /* what runs: constants come after the parameters, then variables */
    uint32_t first_variable;
    bool has_alloca, is_recursive, calls_by_pointer;
    uint32_t stack_bytes;
    UG_LIST(uint32_t) shared;                    /* the shared variables that it names */
    UG_LIST(const struct ug_function *) callees; /* inlined or not */
    /* Kernels only. */
    UG_LIST(struct ug_extent) params;
    uint32_t param_bytes, max_threads;
    uint64_t static_shared;
    bool blocks_may_talk;  /* it has atomics, or calls into a library that keeps state */
    bool stack_is_unknown; /* to ptxas, which then leaves it to the stack limit */
    struct ug_resources resources;
    const struct ug_function *shipping;
};

struct ug_variable {
    struct ug_object object;
    const uint8_t *initial; /* NULL for zeros */
    bool is_constant;
};

struct ug_program {
    struct ug_arena *arena;
    const struct ug_lifted *analysis;
    const struct ug_module *module; /* of the analysis build */
    const struct ug_function *run;  /* NULL in plain PTX */
    UG_LIST(struct ug_function *) functions;
    UG_LIST(struct ug_variable) variables; /* variable k is allocation k; 0 is the null pointer's */
    UG_LIST(struct ug_object) shared, locals;
    struct ug_places sites;
    struct ug_dictionary site_numbers, local_numbers;
    uint32_t float_insns;
    bool computes_in_double; /* beyond converting to it */
    struct ug_findings warnings;
};

/* Building code. */
uint32_t ug_new_register(struct ug_arena *arena, struct ug_body *body);
uint32_t ug_intern(struct ug_arena *arena, struct ug_body *body, struct ug_value value);
uint32_t ug_constant(struct ug_arena *arena, struct ug_body *body, uint64_t bits);
/* Gives `insn` its own copy of the operands. */
void ug_set_operands(struct ug_arena *arena, struct ug_insn *insn, size_t dst_count,
                     size_t src_count, const uint32_t *regs);

/* A new local object in the body's frame. Returns its slot. */
uint32_t ug_new_slot(struct ug_program *program, struct ug_body *body, struct ug_object object);

static inline bool ug_is_variable(const struct ug_body *body, uint32_t reg)
{
    return body->values.items[reg].kind == UG_VALUE_VARIABLE;
}

static inline uint64_t ug_truncate(uint64_t bits, enum ug_type type)
{
    return ug_types[type].size < 8 ? bits & ((1ULL << 8 * ug_types[type].size) - 1) : bits;
}

static inline enum ug_type ug_unsigned_type(unsigned size)
{
    return size == 1 ? UG_UINT8 : size == 2 ? UG_UINT16 : size == 4 ? UG_UINT32 : UG_UINT64;
}

/* The result of an integer operation on zero-extended operands. */
uint64_t ug_integer_result(const struct ug_insn *insn, const uint64_t operands[4]);
/* `bits` of an integer type, sign-extended if the type is signed. */
uint64_t ug_extend(uint64_t bits, enum ug_type type);
/* A function's name without the prefix that lifting gave it. */
const char *ug_library_name(const char *name);
