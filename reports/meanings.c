#include "reports/words.h"

static const char *const verdicts[UG_VERDICT_COUNT] = {
    [UG_PASS] = "No fault was found in the port, and its results are as accurate as the case asks.",
    [UG_DRIFT] = "The port computes the right thing, but rounding makes it less accurate than the "
                 "case asks.",
    [UG_ERROR] = "The case could not be run, so nothing is known about the port.",
    [UG_BUG] = "There is a fault that is not rounding. More precision would not cure it.",
    [UG_FLAKY] = "The device gave different answers for the same input, and nothing in the code "
                 "explains it.",
    [UG_UNDECIDED] = "The evidence does not separate rounding from a bug.",
};

static const char *const advice[UG_VERDICT_COUNT] = {
    [UG_PASS] = "The message says what was seen. Mend it, or accept it with `allow` in the case.",
    [UG_DRIFT] = "Keep the lines that take the blame in a wider type, or widen the budget: "
                 "`ulpgate budget` proposes one.",
    [UG_ERROR] = "Mend what the message names, and run the case again.",
    [UG_BUG] = "Mend the line that is named; the hint gives the usual fix. If it is intended, "
               "accept it with `allow` in the case.",
    [UG_FLAKY] = "Run the case with --repeat and --load, and on another GPU.",
    [UG_UNDECIDED] = "The hint says what would settle it.",
};

static const char *const causes[UG_CAUSE_COUNT] = {
    [UG_CAUSE_NONE] = "The case fails the gate.",
    [UG_CAUSE_ROUNDING] = "Rounding errors add up to more than the budget.",
    [UG_CAUSE_ORDER] = "The order of atomic additions moves the result by more than the budget.",
    [UG_CAUSE_FAST_MATH] = "Fast, approximate instructions put the result over budget.",
    [UG_CAUSE_CONSTANT] = "The rounding of a constant puts the result over budget.",
    [UG_CAUSE_UNSTABLE] = "Rounding errors grow until no digit is right.",
    [UG_CAUSE_RANGE] = "A value is too large or too small for its type.",
    [UG_CAUSE_CASE] = "The case file or its data is wrong.",
    [UG_CAUSE_COMPILE] = "The code does not compile.",
    [UG_CAUSE_UNSUPPORTED] = "The code uses something that ulpgate cannot run.",
    [UG_CAUSE_NO_GPU] = "A GPU was asked for, and there is none.",
    [UG_CAUSE_LIMIT] = "The case needs more time or memory than it may have.",
    [UG_CAUSE_INTERNAL] = "ulpgate itself failed.",
    [UG_CAUSE_MACHINE] = "This machine lacks a compiler or space, or a process was killed.",
    [UG_CAUSE_LOGIC] = "The port and the original compute different things, even without rounding.",
    [UG_CAUSE_RACE] = "Two threads use the same memory in no fixed order, and one of them writes.",
    [UG_CAUSE_OUT_OF_BOUNDS] = "The code reads or writes outside an array.",
    [UG_CAUSE_UNINITIALISED] = "The code uses a value that was never set.",
    [UG_CAUSE_UNWRITTEN] = "Part of an output is never written.",
    [UG_CAUSE_LAUNCH] = "The device would refuse to start the kernel.",
    [UG_CAUSE_BARRIER] = "Threads of one block wait at different barriers.",
    [UG_CAUSE_STACK] = "A thread needs more stack than it has.",
    [UG_CAUSE_HANG] = "A thread does not finish.",
    [UG_CAUSE_DEVICE] = "The GPU repeats a wrong answer that nothing in the code explains.",
    [UG_CAUSE_RUNTIME] = "A call of the CUDA runtime is undefined, or fails and is not handled.",
    [UG_CAUSE_TRANSIENT] = "Runs with the same input give different answers.",
    [UG_CAUSE_UNSETTLED] = "The reference keeps changing as its precision rises.",
    [UG_CAUSE_LITERALS] = "Constants that are spelt differently could explain the gap.",
    [UG_CAUSE_BITS] = "Code that takes floats apart as bits could explain the gap.",
    [UG_CAUSE_TOLERANCE] = "The two programs stop at different tolerances, which explains the gap.",
    [UG_CAUSE_REFERENCE] = "The reference cannot be trusted for this case.",
    [UG_CAUSE_SAME_VALUE] = "Several threads store the same value in one place.",
    [UG_CAUSE_SKIPPED_BARRIER] = "Some threads exit without reaching a barrier.",
    [UG_CAUSE_PROMOTION] = "A double constant makes a float expression run in double.",
    [UG_CAUSE_LOOSE_BUDGET] = "An output of all zeros would pass this budget.",
    [UG_CAUSE_ROUNDED_VALUE] = "A value could not be kept at high precision.",
    [UG_CAUSE_COVERAGE] = "Part of the case was not examined.",
    [UG_CAUSE_REGRESSION] = "The error has grown since the baseline.",
    [UG_CAUSE_MIN_COVERAGE] = "The inputs lead to less of the code than --min-coverage asks for.",
};

const char *ug_verdict_meaning(enum ug_verdict verdict)
{
    return verdicts[verdict];
}

const char *ug_cause_consequence(enum ug_cause cause)
{
    if (cause == UG_CAUSE_NONE || cause == UG_CAUSE_REGRESSION || cause == UG_CAUSE_MIN_COVERAGE)
        return "Its exit status is not 0, whatever its verdict.";
    return ug_cause_verdict(cause) == UG_PASS ? "This is a warning, which changes no verdict."
                                              : verdicts[ug_cause_verdict(cause)];
}

const char *ug_cause_advice(enum ug_cause cause)
{
    if (cause == UG_CAUSE_NONE)
        return "Mend the port, or change the case's `expect` or budget.";
    if (cause == UG_CAUSE_MIN_COVERAGE)
        return "Give the case inputs and sizes that lead to the rest of its code.";
    return cause == UG_CAUSE_REGRESSION ? "If this is intended, store a new baseline with --json."
                                        : advice[ug_cause_verdict(cause)];
}

const char *ug_cause_meaning(enum ug_cause cause)
{
    return causes[cause] ? causes[cause] : ug_cause_name(cause);
}
