/* What the param `which` of a case picks. */
#pragma once

enum situation {
    CIRCLE = 0,
    SHORT_CIRCLE = 1,
    ROOT_OF_SEVEN = 2,
    DEGREES = 3,
    MASK = 4,
    COARSE_NEWTON = 5,
    RELAXATION = 6,
    EPSILON = 7,
    SMALL_OFFSET = 8,
    LARGE_OFFSET = 9,
    SQUARE = 10,
    TAIL = 11,
    ONE_BLOCK = 12,
    BIAS = 13,
    LONG_ROOT_OF_SEVEN = 14,
    STRAY_TERM = 15,
    ABSORBED = 16,
    LOGISTIC = 17,
    FIRST_IN_DOUBLE = LONG_ROOT_OF_SEVEN,
};
