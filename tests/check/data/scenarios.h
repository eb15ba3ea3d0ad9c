/* The tests share one port and one original, so that each is compiled once. The param `which` picks
 * a scenario, and `variant` a version of it: 0 is the faithful port. */
#pragma once

enum scenario {
    /* literals */
    TENTH,
    CIRCLE,
    COMPLEMENT,
    GRAVITY,
    DEGREES,
    UNRELATED_CONSTANT,
    DECAY,
    STRAY_TERM,
    FLOAT_LITERAL_IN_DOUBLE,
    /* ties and precision */
    CELL_INDEX,
    TIME_LOOP,
    ROOT_OF_ZERO,
    FIXED_POINT,
    THRESHOLD,
    MULLER,
    DOUBLING,
    LOGISTIC,
    MASK,
    MASKED_ROW,
    ABSORBED,
    MAGIC,
    SINE_OF_PI,
    KAHAN,
    SOFTMAX,
    /* limits of the method */
    FAST_RSQRT,
    NARROWING,
    NEWTON,
    SLOW_ITERATION,
    EPSILON,
    WRONG_THRESHOLD,
    LOWEST,
    COUNTED_TENTHS,
    FAULTY_ORIGINAL,
    TWO_FACED_ORIGINAL,
    /* lines */
    POLYNOMIAL,
    VARIANCE,
    STENCIL,
    TREE_SUM,
    QUADRATIC,
    ONE_PASS_VARIANCE,
    /* the envelope */
    CROSS,
    SUM_OF_TENTHS,
    SUM_OF_EXPONENTIALS,
    ATOMIC_SUM,
    FAST_SINE,
    /* the case's options */
    COMPACTION,
    INTERIOR,
    RACY_MAXIMUM,
    INTEGERS,
    SQUARE_INDEX,
    LONG_LOOP,
};

/* x is the input and y the output; d is both, in double; k is an output of ints, and `count` a
 * zero. */
struct data {
    const float *x;
    float *y;
    double *d;
    int *k, *count;
    int n, variant, steps;
};
