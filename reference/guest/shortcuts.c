#include "reference/guest/shortcuts.h"

#include "reference/exec/collector.h"
#include "reference/guest/arithmetic.h"
#include "reference/number/wide.h"

/* A statement is given up on once its operands have changed this many times more than not. */
enum { PATIENCE = 64 };

/* A statement's last operands, and what they gave. A loop's invariants are done once. */
struct ug_memo {
    struct ug_cell a, b, result;
    uint64_t collections; /* after another, the same tags may name other values */
    struct ug_activity activity;
    int credit;
    ug_binary *operate;
};

static struct ug_host_statement *statement_with(const struct ug_fpop *op)
{
    return (struct ug_host_statement *)((char *)op - offsetof(struct ug_host_statement, op));
}

__attribute__((noinline)) static struct ug_cell
learn(struct ug_numbers *n, const struct ug_fpop *op, struct ug_cell a, struct ug_cell b)
{
    struct ug_memo *memo = statement_with(op)->memo;
    struct ug_activity *activity = &n->run->activity.items[op->id], before = *activity;
    *activity = (struct ug_activity){0};
    struct ug_cell result = memo->operate(n, op, a, b);
    *memo = (struct ug_memo){a,
                             b,
                             result,
                             ug_guest_machine()->collector->collections,
                             *activity,
                             memo->credit - 1,
                             memo->operate};
    activity->count += before.count;
    activity->magnitude += before.magnitude;
    if (!memo->credit)
        statement_with(op)->shortcut = memo->operate;
    return result;
}

static struct ug_cell recall(struct ug_numbers *n, const struct ug_fpop *op, struct ug_cell a,
                             struct ug_cell b)
{
    struct ug_memo *memo = statement_with(op)->memo;
    if (a.bits != memo->a.bits || a.tag != memo->a.tag || b.bits != memo->b.bits ||
        b.tag != memo->b.tag || memo->collections != ug_guest_machine()->collector->collections)
        return learn(n, op, a, b);
    struct ug_activity *activity = &n->run->activity.items[op->id];
    activity->count += memo->activity.count;
    activity->magnitude += memo->activity.magnitude;
    memo->credit += memo->credit < PATIENCE;
    return memo->result;
}

void ug_find_shortcut(const struct ug_hook_site *site, struct ug_host_statement *statement)
{
    const struct ug_numbers *n = ug_guest_machine()->numbers;
    if (ug_is_directed(site, statement) && !n->options->plain && !n->options->check &&
        !ug_guest.brief.surveys)
        statement->shortcut = n->arith.quickly(n, &statement->op);
    if (!ug_guest.is_wide || n->options->plain || !ug_is_plain_operation(statement) ||
        statement->op.count > 2 || !statement->line)
        return;
    ug_binary *quick = n->arith.quickly ? n->arith.quickly(n, &statement->op) : NULL;
    statement->shortcut = quick ? quick : ug_wide_apply_once;
    /* Each operation has a node of its own on a tape, and a draw of its own in noise. */
    if (n->options->record || n->arith.depends_on_order)
        return;
    statement->memo = UG_NEW(&ug_guest.arena, struct ug_memo, 1);
    *statement->memo =
        (struct ug_memo){.collections = UINT64_MAX, .credit = PATIENCE, statement->shortcut};
    statement->shortcut = recall;
}
