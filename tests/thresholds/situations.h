/* What the param `which` of a case picks. */
#pragma once

enum situation {
    CIRCLE = 0,
    WRONG_CIRCLE = 1,
    SHORT_CIRCLE = 2,
    ROOT_OF_SEVEN = 3,
    SIX_ROOTS = 4,
    TEN_ROOTS = 5,
    DEGREES = 6,
    INTEREST = 7,
    MASK = 8,
    COARSE_NEWTON = 9,
    RELAXATION = 10,
    HALVING = 11,
    EPSILON = 12,
    SMALL_OFFSET = 13,
    LARGE_OFFSET = 14,
    SQUARE = 15,
    TAIL = 16,
    ONE_BLOCK = 17,
    BIAS = 18,
    LONG_ROOT_OF_SEVEN = 19,
    STRAY_TERM = 20,
    ABSORBED = 21,
    LOGISTIC = 22,
    FIRST_IN_DOUBLE = LONG_ROOT_OF_SEVEN,
};
