/* reference/amend/bench.h: one instruction at a time, and the other operands that it could have. */
#pragma once
#include "reference/amend/outline.h"
#include "reference/run/amendment.h"

enum {
    UG_MOST_VARIABLES = 96, /* that are looked at, for one instruction */
    UG_MOST_NUMBERS = 6,
    UG_ITS_RESULT = UINT8_MAX, /* in the place of an operand */
};

/* One instruction, and what could stand in it. */
struct ug_bench {
    const struct ug_outline *outline;
    struct ug_proposals *proposals;
    const struct ug_lost_numbers *lost;
    const struct ug_insn *insn;
    bool has_twin;
    uint32_t variables[UG_MOST_VARIABLES];
    size_t variable_count;
    int64_t numbers[UG_MOST_NUMBERS]; /* the function's own, above 2 */
    size_t number_count;
    uint32_t specials; /* as bits: those that the function may have meant */
    int surcharge;     /* in rarity, for an operand that looks right */
};

void ug_offer(struct ug_bench *bench, int rarity, struct ug_amendment amendment);
void ug_offer_operation(struct ug_bench *bench, int rarity, enum ug_op op, int mode);
void ug_offer_extension(struct ug_bench *bench, int rarity, size_t operand, enum ug_sort sort,
                        enum ug_op op, int mode, struct ug_term term);
/* Returns how many of the bench's variables of one sort are worth trying. */
size_t ug_peers(const struct ug_bench *bench, enum ug_sort sort, struct ug_term *terms);
/* Another name or number, where the source has one. */
void ug_vary_leaf(struct ug_bench *bench, size_t operand, enum ug_sort sort);
/* The whole of an index, a bound, an argument or a variable's value. */
void ug_extend_expression(struct ug_bench *bench, size_t operand, enum ug_sort sort, int rarity);
void ug_vary_operand(struct ug_bench *bench, size_t operand, enum ug_sort sort);
/* The instruction's result, held above or below a bound. */
void ug_clamp_result(struct ug_bench *bench, enum ug_sort sort);
/* The numbers and special registers that the source uses elsewhere. */
void ug_take_stock(struct ug_bench *bench, uint32_t axes);
struct ug_term ug_number_term(int64_t value);
bool ug_is_whole_sort(enum ug_sort sort);
bool ug_is_real_sort(enum ug_sort sort);
