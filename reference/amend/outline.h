/* reference/amend/outline.h: the variables and expressions of the source, as they show in a
 * function that was parsed from a debug build. There, most registers are written once, and a
 * variable that changes is a register of several moves. */
#pragma once
#include "reference/ptx/program.h"

enum ug_sort {
    UG_UNSORTED,
    UG_AN_INT,
    UG_A_LONG,
    UG_A_FLOAT,
    UG_A_DOUBLE,
    UG_A_POINTER,
    UG_A_TRUTH
};

struct ug_register_facts {
    const char *name;
    const struct ug_insn *first; /* to write it */
    uint32_t writes, kin;        /* `kin` leads to one of all that moves connect */
    uint8_t sort;
    bool is_argument, is_scaled_offset;
};

struct ug_outline {
    struct ug_arena *arena;
    const struct ug_function *function;
    const struct ug_body *body;
    struct ug_register_facts *registers;
    uint32_t *entered_from; /* by position: of the earliest branch to it, or else its own */
};

struct ug_outline ug_outline_of(struct ug_arena *arena, const struct ug_function *function);

/* NULL unless one instruction alone writes it. */
const struct ug_insn *ug_maker_of(const struct ug_outline *outline, uint32_t reg);
/* Back through moves: to the end, or to the first register that has a name. */
uint32_t ug_root_of(const struct ug_outline *outline, uint32_t reg);
uint32_t ug_named_root_of(const struct ug_outline *outline, uint32_t reg);
enum ug_sort ug_sort_of(const struct ug_outline *outline, uint32_t reg);
/* False unless it holds a constant. */
bool ug_number_in(const struct ug_outline *outline, uint32_t reg, int64_t *number);
/* UG_OP_MIN or UG_OP_MAX for a call of the library's function for ints; otherwise its own. */
enum ug_op ug_operation_of(const struct ug_insn *insn);
/* If `sum` makes the address a[i][j]: the instructions that scale i and j, and the register of a.
 * Otherwise 0. */
uint32_t ug_two_subscripts(const struct ug_outline *outline, const struct ug_insn *sum,
                           const struct ug_insn *scalings[2]);
/* Whether they stand on one line, and compute the same expression. */
bool ug_are_twins(const struct ug_outline *outline, const struct ug_insn *a,
                  const struct ug_insn *b);

/* The named registers that are set on every way to `insn`, the latest first. Returns how many. */
size_t ug_variables_at(const struct ug_outline *outline, const struct ug_insn *insn,
                       uint32_t *found, size_t most);

struct ug_place ug_place_in(const struct ug_outline *outline, const struct ug_insn *insn);
/* Of a function that is no kernel, from 0. NULL if it is not known. */
const char *ug_parameter_name(const struct ug_function *function, size_t position);
/* NULL if none of its struct's starts there. */
const char *ug_member_at(const struct ug_named *variable, uint64_t offset);
