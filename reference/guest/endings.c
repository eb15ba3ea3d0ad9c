#include "reference/guest/endings.h"

#include <sys/resource.h>
#include <unwind.h>

#include "reference/exec/faults.h"
#include "reference/guest/call.h"
#include "reference/guest/shadow.h"

/* Scientific code keeps large arrays on the stack. Linux leaves it 128 MiB to grow into. */
enum { STACK_BYTES = 120 << 20 };
/* With fewer calls than the first, it is their variables that do not fit. */
enum { LEAST_RECURSION = 256, MOST_CALLS_COUNTED = 1 << 18 };

/* Ends the run. NULL if it had a fault already. */
static struct ug_finding *stop_for(enum ug_cause cause, uint32_t line, const char *message)
{
    struct ug_status *status = &ug_guest_machine()->status;
    bool is_news = !status->faulted && ug_is_news(&ug_guest.device.log, cause, line, line);
    status->stopped = status->faulted = true;
    return is_news ? ug_report(&ug_guest.device.log, cause, line, "%s", message) : NULL;
}

void ug_mind_turns(struct ug_hook_site *site, uint64_t turns, uint64_t change)
{
    uint64_t limit = ug_guest.brief.options.limits.steps;
    /* Wide values may change under the same bits, and another thread may end the loop. */
    bool is_stuck = !change && !ug_guest.is_wide;
    if (!ug_is_only_thread() || !(is_stuck || (ug_guest.brief.job && turns > limit)))
        return;
    struct ug_finding *finding =
        stop_for(UG_CAUSE_HANG, ug_line_of(ug_statement_of(site)),
                 is_stuck ? "this loop never ends: a turn of it changes nothing"
                          : ug_format(&ug_guest.arena,
                                      "the host is still in this loop after %lu turns", limit));
    if (finding)
        finding->hint = is_stuck ? "check that its condition can become false"
                                 : "check that its condition can become false; if it is only long, "
                                   "raise `limits.steps`";
}

void ug_mind_integers(struct ug_hook_site *site, uint32_t sign, int32_t a, int32_t b)
{
    struct ug_machine *m = ug_guest_machine();
    site->is_wanted = m->audience.hears_overflows;
    int64_t exact = sign == '+' ? (int64_t)a + b : sign == '-' ? (int64_t)a - b : (int64_t)a * b;
    if (sign == '/') {
        struct ug_finding *finding = stop_for(UG_CAUSE_LOGIC, ug_line_of(ug_statement_of(site)),
                                              "the host divides an integer by zero");
        if (finding)
            finding->hint = "that ends the program; check where the divisor comes from";
    } else if (site->is_wanted && exact != (int32_t)exact) {
        ug_guest.line.site = ug_line_of(ug_statement_of(site));
        UG_ANNOUNCE(m->audience, overflow);
    }
}

bool ug_enlarge_stack(void)
{
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    rlim_t before = stack.rlim_cur;
    stack.rlim_cur = UG_MAX(before, UG_MIN(stack.rlim_max, (rlim_t)STACK_BYTES));
    return setrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur > before;
}

static _Unwind_Reason_Code count_call(UG_UNUSED struct _Unwind_Context *frame, void *calls)
{
    return ++*(unsigned *)calls < MOST_CALLS_COUNTED ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* Hooks make frames larger, so a recursion that fits the usual stack may need more of it here. */
bool ug_outlives_fault(uintptr_t address, uintptr_t stack)
{
    unsigned calls = 0;
    if (address + UG_PAGE < stack || address >= stack + STACK_BYTES / LEAST_RECURSION)
        return false;
    _Unwind_Backtrace(count_call, &calls);
    if (calls < LEAST_RECURSION)
        return false;
    if (ug_enlarge_stack())
        return true;
    struct ug_finding *finding = stop_for(
        UG_CAUSE_STACK, ug_callers_line(),
        ug_format(&ug_guest.arena,
                  "the recursion has not ended after %u calls, which no stack holds", calls));
    if (finding)
        finding->hint = "check the condition that should end it, or turn it into a loop";
    return false;
}

/* A whole program may end as it likes. */
static void stop_itself(const char *why)
{
    ug_guest.line.site = ug_callers_line();
    if (ug_guest.brief.job)
        ug_raise(ug_guest_machine(), &(struct ug_fault){UG_FAULT_ABORT, .text = why});
}

static void before_exit(const struct ug_host_call *call)
{
    stop_itself(ug_format(&ug_guest.arena, "it calls exit(%d)", (int)call->x[0].bits));
}

static void before_abort(UG_UNUSED const struct ug_host_call *call)
{
    stop_itself("it calls abort");
}

static void before_failed_assert(const struct ug_host_call *call)
{
    stop_itself(ug_format(&ug_guest.arena, "assert(%.200s) fails", ug_pointer_in(&call->x[0])));
}

static void before_stop(UG_UNUSED const struct ug_host_call *call)
{
    stop_itself("it comes to a `stop`");
}

const struct ug_known_call ug_ending_calls[] = {
    {"exit _exit _Exit quick_exit", before_exit, NULL, 0, 1},
    {"abort _gfortran_abort", before_abort},
    {"__assert_fail", before_failed_assert, NULL, 0, 1},
    {"_gfortran_stop_* _gfortran_error_stop_*", before_stop},
    {0},
};
