/* harness/case/literal.h: numbers as C spells them. */
#pragma once
#include "harness/case/values.h"

/* Integers are sign- or zero-extended as their type says; every float type is held exactly. */
union ug_number {
    int64_t whole;
    uint64_t bits;
    double real;
};

/* Reads the C literal at `text`, with no sign, and returns its end; NULL if it is malformed. */
const char *ug_literal_parse(const char *text, enum ug_type *type, union ug_number *value);
long double ug_number_value(enum ug_type type, union ug_number number);
/* The shortest literal that has this value and type. */
const char *ug_literal_spell(struct ug_arena *arena, enum ug_type type, long double value);
