/* reference/ptx/tensor.c: tensor-core instructions, as shuffles and multiply-adds, so that every
 * number system and checker sees them.
 *
 * A warp holds a matrix in tiles of 8 rows by 4 registers: lane l has row l / 4 and register l % 4
 * (PTX ISA, "Matrix Fragments for mma.m16n8k16"). A and the sum are split by rows and B by columns.
 * The layout of a wmma fragment is unspecified, so it is given the same one. */
#include "reference/number/function.h"
#include "reference/ptx/emit.h"

enum { TILE_ROWS = 8, LANES_A_ROW = 4, MAX_DEPTH = 32, MAX_TILES = 4 };

static const struct ug_condition aligned_matrix = {
    UG_CAUSE_OUT_OF_BOUNDS, "the address of this matrix is not a multiple of 32 bytes",
    "declare the array __align__(32), and start each tile at a multiple of that"};
static const struct ug_condition aligned_stride = {
    UG_CAUSE_OUT_OF_BOUNDS, "the stride of this matrix is not a multiple of 16 bytes",
    "pad its rows by 8 halves or 4 floats, not by one"};
static const struct ug_condition one_matrix = {
    UG_CAUSE_OUT_OF_BOUNDS, "the lanes of a warp give this matrix different addresses or strides",
    "a fragment belongs to a whole warp: index the tile by the warp, not by the thread"};
static const struct ug_condition aligned_row = {
    UG_CAUSE_OUT_OF_BOUNDS, "the address of a row of this matrix is not a multiple of 16 bytes",
    "align the array to 16 bytes, and pad its rows by 8 halves, not by one"};

struct fragment {
    const struct ug_operand *operand;
    enum ug_type type;
    unsigned rows;  /* for B, its columns */
    unsigned width; /* elements a row */
    unsigned run;   /* consecutive elements that a lane holds */
};

static uint32_t integer(struct ug_decoder *d, enum ug_op op, uint32_t a, uint64_t b)
{
    return UG_EMIT(d, ug_plain(op, UG_UINT32), 0, a, ug_number(d, b));
}

static uint32_t scaled_sum(struct ug_decoder *d, uint32_t a, uint32_t factor, uint32_t b)
{
    return UG_EMIT(d, ug_plain(UG_OP_MAD, UG_UINT32), 0, a, factor, b);
}

static uint32_t from_lane(struct ug_decoder *d, uint32_t value, uint32_t lane)
{
    uint32_t regs[] = {ug_new_register(d->arena, d->body),
                       0,
                       ug_number(d, UINT32_MAX),
                       value,
                       lane,
                       ug_number(d, 31)};
    struct ug_insn shuffle = ug_with_mode(UG_OP_SHUFFLE, UG_UINT32, UG_MODE_IDX);
    shuffle.flags = UG_ALIGNED;
    ug_emit_all(d, shuffle, 2, 4, regs);
    return regs[0];
}

static void sync_warp(struct ug_decoder *d)
{
    ug_emit_all(d, (struct ug_insn){UG_OP_WARP_SYNC, .flags = UG_ALIGNED}, 0, 1,
                (uint32_t[]){ug_number(d, UINT32_MAX)});
}

static unsigned per_register(enum ug_type type)
{
    return UG_MAX(4 / ug_types[type].size, 1);
}

static struct fragment factor(const struct ug_operand *operand, enum ug_type type, unsigned rows,
                              unsigned depth)
{
    return (struct fragment){operand, type, rows, depth, per_register(type)};
}

static struct fragment total(const struct ug_operand *operand, enum ug_type type,
                             const struct ug_statement *s)
{
    return (struct fragment){operand, type, s->rows, s->columns, 2};
}

static unsigned element_count(struct fragment f)
{
    return f.rows * f.width / 32;
}

static bool is_supported(struct fragment f)
{
    return f.rows && f.rows % TILE_ROWS == 0 && f.rows <= TILE_ROWS * MAX_TILES && f.width &&
           f.width <= MAX_DEPTH && f.width % (f.run * LANES_A_ROW) == 0 &&
           element_count(f) <= f.operand->count * per_register(f.type);
}

/* Where a lane's element e lies, beyond the lane's own row and run. */
static unsigned tile_row(struct fragment f, unsigned e)
{
    return e / f.run % (f.rows / TILE_ROWS);
}

static unsigned first_column(struct fragment f, unsigned e)
{
    return e / f.run / (f.rows / TILE_ROWS) * f.run * LANES_A_ROW + e % f.run;
}

static uint32_t element(struct ug_decoder *d, struct fragment f, uint32_t reg, unsigned e)
{
    return ug_types[f.type].size < 4 ? ug_emit_part(d, 0, reg, f.type, e % per_register(f.type))
                                     : reg;
}

static uint32_t register_of(struct ug_decoder *d, struct fragment f, unsigned e)
{
    return ug_atom_register(d, &f.operand->atoms[e / per_register(f.type)],
                            ug_types[f.type].size == 8 ? f.type : UG_UINT32);
}

/* A fragment with more registers than elements holds them again. */
static void set_elements(struct ug_decoder *d, struct fragment f, uint32_t *values)
{
    unsigned count = element_count(f);
    for (unsigned size = ug_types[f.type].size; size < 4; size *= 2, count /= 2)
        for (unsigned k = 0; k < count / 2; k++)
            values[k] = UG_EMIT(d, ug_plain(UG_OP_PACK, ug_unsigned_type(size)), 0, values[2 * k],
                                values[2 * k + 1]);
    for (unsigned k = 0; k < f.operand->count && count; k++)
        ug_emit_move(d, f.operand->atoms[k].reg, values[k % count]);
}

static uint32_t converted(struct ug_decoder *d, uint32_t value, enum ug_type to, enum ug_type from)
{
    struct ug_insn insn =
        ug_conversion(ug_is_float(to) ? UG_OP_FLOAT : UG_OP_RESIZE, to, from, UG_FN_CONVERT);
    return to == from ? value : UG_EMIT(d, insn, 0, value);
}

/* Fetches one whole row of each tile row, from the four lanes that start at `first_lane`. */
static void gather(struct ug_decoder *d, const struct ug_statement *s, struct fragment f,
                   uint32_t first_lane, enum ug_type type, uint32_t rows[MAX_TILES][MAX_DEPTH])
{
    struct ug_insn to_tf32 = ug_with_mode(UG_OP_FLOAT, UG_FLOAT, UG_FN_TF32);
    to_tf32.rounding = UG_TOWARD_ZERO;
    for (unsigned holder = 0; holder < LANES_A_ROW; holder++) {
        uint32_t lane = integer(d, UG_OP_ADD, first_lane, holder), reg = 0;
        for (unsigned e = 0; e < element_count(f); e++) {
            reg = e % f.run ? reg : from_lane(d, register_of(d, f, e), lane);
            uint32_t value = converted(d, element(d, f, reg, e), type, f.type);
            rows[tile_row(f, e)][first_column(f, e) + holder * f.run] =
                s->marks & UG_MARK_TF32 ? UG_EMIT(d, to_tf32, 0, value) : value;
        }
    }
}

/* Types: the result's, A's, B's and the addend's. */
static bool multiply(struct ug_decoder *d, const struct ug_statement *s,
                     const enum ug_type types[4])
{
    struct fragment result = total(&s->operands[0], types[0], s),
                    addend = total(&s->operands[3], types[3], s);
    struct fragment a = factor(&s->operands[1], types[1], s->rows, s->depth),
                    b = factor(&s->operands[2], types[2], s->columns, s->depth);
    enum ug_type type = types[0] == UG_HALF ? UG_FLOAT : types[0];
    if (!is_supported(result) || !is_supported(addend) || !is_supported(a) || !is_supported(b) ||
        s->rounding || (s->marks & UG_MARK_FINITE) || ug_is_float(type) != ug_is_float(types[1]) ||
        element_count(result) > 8)
        return false;
    uint32_t lane = ug_emit_special(d, UG_SPECIAL_LANE, 0),
             own_run = integer(d, UG_OP_AND, lane, LANES_A_ROW - 1);
    uint32_t left[MAX_TILES][MAX_DEPTH] = {0}, right[2][MAX_TILES][MAX_DEPTH] = {0}, sums[8] = {0};
    gather(d, s, a, integer(d, UG_OP_AND, lane, 32 - LANES_A_ROW), type, left);
    for (unsigned k = 0; k < 2; k++)
        gather(d, s, b,
               scaled_sum(d, own_run, ug_number(d, 2 * LANES_A_ROW), ug_number(d, k * LANES_A_ROW)),
               type, right[k]);
    struct ug_insn step =
        ug_is_float(type) ? ug_with_mode(UG_OP_FLOAT, type, UG_FN_FMA) : ug_plain(UG_OP_MAD, type);
    step.flags = type == UG_FLOAT ? UG_TENSOR : 0;
    for (unsigned e = 0; e < element_count(result); e++) {
        uint32_t sum =
            converted(d, element(d, addend, register_of(d, addend, e), e), type, addend.type);
        for (unsigned k = 0; k < s->depth; k++)
            sum = UG_EMIT(d, step, 0, left[tile_row(result, e)][k],
                          right[e % 2][first_column(result, e) / TILE_ROWS][k], sum);
        sums[e] = converted(d, sum, result.type, type);
    }
    set_elements(d, result, sums);
    return true;
}

static bool decode_mma(struct ug_decoder *d, const struct ug_statement *s)
{
    return s->type_count == 4 && !s->column_major[0] && s->column_major[1] &&
           multiply(d, s, s->types);
}

static bool decode_wmma_mma(struct ug_decoder *d, const struct ug_statement *s)
{
    if (s->type_count == 2)
        return multiply(d, s, (enum ug_type[]){s->types[0], UG_HALF, UG_HALF, s->types[1]});
    return s->type_count == 4 && multiply(d, s, s->types);
}

static bool decode_wmma_move(struct ug_decoder *d, const struct ug_statement *s)
{
    bool stores = s->row->variant == 'd', is_b = s->row->variant == 'b';
    const struct ug_operand *operand = &s->operands[stores], *address = &s->operands[!stores];
    struct fragment f = s->row->variant >= 'c'
                            ? total(operand, s->types[0], s)
                            : factor(operand, s->types[0], is_b ? s->columns : s->rows, s->depth);
    uint32_t values[32] = {0};
    if (s->type_count != 1 || !is_supported(f))
        return false;
    bool by_rows = s->column_major[0] == is_b;
    uint32_t stride =
        s->count > 2 ? ug_source(d, s, 2, UG_UINT32) : ug_number(d, by_rows ? f.width : f.rows);
    uint32_t lane = ug_emit_special(d, UG_SPECIAL_LANE, 0),
             own_row = integer(d, UG_OP_SHR, lane, 2);
    uint32_t own_column =
        integer(d, UG_OP_MUL, integer(d, UG_OP_AND, lane, LANES_A_ROW - 1), f.run);
    struct ug_insn access = ug_plain(stores ? UG_OP_STORE : UG_OP_LOAD, f.type);
    access.offset = address->offset;
    access.flags = s->space == UG_IN_SHARED ? UG_SHARED : 0;
    uint32_t uniform[] = {ug_emit_part(d, 0, ug_source(d, s, !stores, UG_UINT64), UG_UINT32, 0),
                          stride};
    for (size_t k = 0; k < UG_COUNT(uniform); k++)
        ug_forbid(d,
                  UG_EMIT(d, ug_with_mode(UG_OP_COMPARE, UG_UINT32, UG_LESS | UG_GREATER), 0,
                          uniform[k], from_lane(d, uniform[k], 0)),
                  &one_matrix);
    /* Where ptxas puts an array is not the user's choice, and the hardware needs only 16 bytes. */
    ug_require_multiple(d, ug_source(d, s, !stores, UG_UINT64), address->offset,
                        d->module->analysis ? 16 : 32, &aligned_matrix);
    ug_require_multiple(d, stride, 0, 16 / ug_types[f.type].size, &aligned_stride);
    /* Which lane touches which element is the hardware's secret, so a warp cannot race with itself.
     */
    sync_warp(d);
    for (unsigned e = 0; e < element_count(f); e++) {
        uint32_t row = integer(d, UG_OP_ADD, own_row, TILE_ROWS * tile_row(f, e));
        uint32_t column = integer(d, UG_OP_ADD, own_column, first_column(f, e));
        uint32_t index =
            by_rows ? scaled_sum(d, row, stride, column) : scaled_sum(d, column, stride, row);
        uint32_t at = UG_EMIT(d, ug_conversion(UG_OP_INDEX, UG_UINT64, UG_UINT32, 0), 0,
                              ug_source(d, s, !stores, UG_UINT64), index,
                              ug_number(d, __builtin_ctz(ug_types[f.type].size)));
        if (stores)
            ug_emit_all(d, access, 0, 2, (uint32_t[]){at, element(d, f, register_of(d, f, e), e)});
        else
            values[e] = UG_EMIT(d, access, 0, at);
    }
    sync_warp(d);
    if (!stores)
        set_elements(d, f, values);
    return true;
}

/* The row and column of an 8 by 8 matrix that one half of a lane's register holds. */
struct position {
    uint32_t row, column;
};

static struct position position_of(struct ug_decoder *d, const struct ug_statement *s,
                                   unsigned half)
{
    uint32_t lane = ug_emit_special(d, UG_SPECIAL_LANE, 0), row = integer(d, UG_OP_SHR, lane, 2);
    uint32_t column = scaled_sum(d, integer(d, UG_OP_AND, lane, LANES_A_ROW - 1), ug_number(d, 2),
                                 ug_number(d, half));
    return s->marks & UG_MARK_TRANSPOSED ? (struct position){column, row}
                                         : (struct position){row, column};
}

/* Lanes 8k to 8k + 7 give the addresses of the rows of matrix k. */
static bool move_matrices(struct ug_decoder *d, const struct ug_statement *s)
{
    bool stores = s->row->variant;
    const struct ug_operand *matrices = &s->operands[stores];
    if (s->rows != TILE_ROWS || s->columns != TILE_ROWS || matrices->count != s->vector ||
        s->types[0] != UG_UINT16)
        return false;
    uint32_t address = ug_emit_move(d, 0, ug_source(d, s, !stores, UG_UINT64));
    struct ug_insn access = ug_plain(stores ? UG_OP_STORE : UG_OP_LOAD, UG_UINT16);
    access.offset = s->operands[!stores].offset;
    access.flags = UG_SHARED;
    sync_warp(d);
    for (unsigned k = 0; k < matrices->count; k++) {
        uint32_t halves[2], reg = ug_atom_register(d, &matrices->atoms[k], UG_UINT32);
        for (unsigned half = 0; half < 2; half++) {
            struct position own = position_of(d, s, half);
            uint32_t row = from_lane(d, address, integer(d, UG_OP_ADD, own.row, TILE_ROWS * k));
            ug_require_multiple(d, row, access.offset, 16, &aligned_row);
            uint32_t at = scaled_sum(d, own.column, ug_number(d, 2), row);
            if (stores)
                ug_emit_all(d, access, 0, 2,
                            (uint32_t[]){at, ug_emit_part(d, 0, reg, UG_UINT16, half)});
            else
                halves[half] = UG_EMIT(d, access, 0, at);
        }
        if (!stores)
            UG_EMIT(d, ug_plain(UG_OP_PACK, UG_UINT16), matrices->atoms[k].reg, halves[0],
                    halves[1]);
    }
    sync_warp(d);
    return true;
}

static bool decode_movmatrix(struct ug_decoder *d, const struct ug_statement *s)
{
    uint32_t halves[2];
    for (unsigned half = 0; half < 2; half++) {
        struct position own = position_of(d, s, half);
        uint32_t holder =
            scaled_sum(d, own.row, ug_number(d, LANES_A_ROW), integer(d, UG_OP_SHR, own.column, 1));
        uint32_t pair = from_lane(d, ug_source(d, s, 1, UG_UINT32), holder);
        uint32_t high = ug_emit_part(d, 0, pair, UG_UINT16, 1),
                 low = ug_emit_part(d, 0, pair, UG_UINT16, 0);
        halves[half] = UG_EMIT(d, ug_plain(UG_OP_SELECT, UG_UINT16), 0, high, low,
                               integer(d, UG_OP_AND, own.column, 1));
    }
    UG_EMIT(d, ug_plain(UG_OP_PACK, UG_UINT16), ug_result(s), halves[0], halves[1]);
    return s->rows == TILE_ROWS && s->columns == TILE_ROWS;
}

const struct ug_opcode ug_tensor_opcodes[] = {
    {"ldmatrix", 2, move_matrices, false},      {"stmatrix", 2, move_matrices, true},
    {"movmatrix", 2, decode_movmatrix},         {"mma", 4, decode_mma},
    {"wmma.mma", 4, decode_wmma_mma},           {"wmma.load.a", 2, decode_wmma_move, 'a'},
    {"wmma.load.b", 2, decode_wmma_move, 'b'},  {"wmma.load.c", 2, decode_wmma_move, 'c'},
    {"wmma.store.d", 2, decode_wmma_move, 'd'}, {0},
};
