/* reference/ptx/chart.c: keeps the flow of a function as the user wrote it, before any pass changes
 * it. A run then notes only the ways that branches go, and the lines follow from those.
 *
 * In a debug build each branch of the source is "@p bra X; bra Y". */
#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "reference/ptx/passes.h"

enum { LONGEST_CHAIN = 16, MAY_BE_FALSE = 1, MAY_BE_TRUE = 2, MAY_BE_EITHER = 3 };

/* Something of the source's that has ways: a condition, or a whole switch. */
struct decision {
    uint32_t site, first_way, end_way;
    enum { WHOLE, SHORT_CIRCUIT, LAST_OPERAND, SWITCH } kind;
    uint32_t run; /* of locations on its line with none of another line between */
};

struct surveyor {
    struct ug_pass *pass;
    struct ug_chart *chart;
    struct ug_insns code;
    struct ug_uses usage;
    const struct ug_insn **writers; /* the latest of each register */
    uint8_t *truths;                /* of a register that holds the value of && or || */
    uint32_t *stretch_of_label, *jumps_to_label;
    UG_LIST(struct decision) decisions;
    size_t first_operand; /* the decisions from here on are parts of one condition */
    uint32_t site, line, run, last_case;
};

static bool is_location(const struct ug_insn *insn)
{
    return insn->op == UG_OP_LABEL && !insn->offset;
}

static bool is_jump(const struct ug_insn *insn)
{
    return insn->op == UG_OP_BRANCH && !insn->src_count;
}

static struct ug_way *way_at(const struct surveyor *s, uint32_t way)
{
    return &s->pass->program->ways.items[way];
}

static uint32_t new_ways(struct surveyor *s)
{
    struct ug_program *program = s->pass->program;
    UG_PUSH(program->arena, program->ways, (struct ug_way){0});
    UG_PUSH(program->arena, program->ways, (struct ug_way){0});
    return (uint32_t)program->ways.count - 2;
}

/* A register's value, traced back through copies and negations. */
struct provenance {
    uint32_t reg;
    const struct ug_insn *writer; /* NULL unless there is just one */
    int negations;
};

static struct provenance origin_of(const struct surveyor *s, uint32_t reg)
{
    struct provenance origin = {reg};
    for (int hop = 0; hop < LONGEST_CHAIN; hop++) {
        const struct ug_insn *insn = origin.writer =
            s->usage.writes[origin.reg] == 1 ? s->writers[origin.reg] : NULL;
        bool negates = insn && insn->op == UG_OP_XOR && insn->type == UG_UINT8 &&
                       !ug_is_variable(s->pass->body, ug_sources(insn)[1]);
        if (!negates && !(insn && insn->op == UG_OP_MOV))
            break;
        origin = (struct provenance){ug_sources(insn)[0], NULL, origin.negations + negates};
    }
    return origin;
}

static uint8_t truths_of(const struct surveyor *s, struct provenance origin)
{
    struct ug_value value = s->pass->body->values.items[origin.reg];
    uint8_t truths = value.kind != UG_VALUE_VARIABLE ? (value.bits ? MAY_BE_TRUE : MAY_BE_FALSE)
                     : s->truths[origin.reg]         ? s->truths[origin.reg]
                                                     : MAY_BE_EITHER;
    return origin.negations % 2 ? (truths >> 1 | truths << 1) & MAY_BE_EITHER : truths;
}

static void add_condition(struct surveyor *s, int kind, uint32_t way_if_true)
{
    way_at(s, way_if_true)->outcome = "true";
    way_at(s, way_if_true ^ 1)->outcome = "false";
    UG_PUSH(&s->pass->scratch, s->decisions,
            (struct decision){s->site, way_if_true & ~1U, (way_if_true | 1) + 1, kind, s->run});
}

/* The tests of one switch follow each other with no location between. */
static void add_case(struct surveyor *s, const struct ug_insn *test, uint32_t way)
{
    uint64_t value = s->pass->body->values.items[ug_sources(test)[1]].bits;
    if (s->last_case)
        way_at(s, s->last_case)->outcome = NULL;
    else
        UG_PUSH(&s->pass->scratch, s->decisions,
                (struct decision){s->site, way, .kind = SWITCH, s->run});
    s->decisions.items[s->decisions.count - 1].end_way = way + 2;
    way_at(s, way ^ 1)->outcome =
        ug_format(s->pass->program->arena, "case %" PRId64, (int64_t)ug_extend(value, test->type));
    way_at(s, s->last_case = way)->outcome = "default";
}

/* `branch` is taken where the PTX's is not, and skips its jump to X. An operand of && or || first
 * sets the value that it would give the whole. Otherwise Y is where the condition is true, and the
 * predicate its negation; but for the end of a `do`, and the tests of a switch. */
static void name_ways(struct surveyor *s, const struct ug_insn *branch, uint32_t here)
{
    struct provenance origin = origin_of(s, branch->regs[0]);
    const struct ug_insn *before = branch - 1, *test = origin.negations ? NULL : origin.writer;
    uint32_t way = branch->way, to_x = way ^ 1;
    bool is_part = before->op == UG_OP_MOV && s->truths[before->regs[0]] &&
                   s->truths[before->regs[0]] != MAY_BE_EITHER;
    if (s->truths[origin.reg]) {
        uint8_t truths = truths_of(s, origin);
        way_at(s, to_x)->is_impossible = !(truths & MAY_BE_TRUE);
        way_at(s, way)->is_impossible = !(truths & MAY_BE_FALSE);
    } else if (is_part) {
        add_condition(s, SHORT_CIRCUIT, s->truths[before->regs[0]] == MAY_BE_TRUE ? to_x : way);
    } else if (s->stretch_of_label[branch[1].offset] <= here) {
        add_condition(s, WHOLE, to_x);
    } else if (test && test->op == UG_OP_COMPARE && test->mode == UG_EQUAL &&
               !ug_is_variable(s->pass->body, ug_sources(test)[1])) {
        add_case(s, test, way);
    } else {
        add_condition(s, WHOLE, way);
    }
    if (is_part)
        return;
    if (s->first_operand < s->decisions.count)
        s->chart->stretches.items[here].first_operand =
            s->decisions.items[s->first_operand].first_way;
    s->first_operand = s->decisions.count;
}

/* Whether Y, which comes next, only goes on to X. nvcc makes some such branches itself. */
static bool has_empty_arm(const struct surveyor *s, const struct ug_insn *branch)
{
    const struct ug_insn *next = branch + 4, *end = s->code.items + s->code.count;
    if (next >= end || next->op != UG_OP_LABEL || next->offset != branch[3].offset)
        return false;
    return next + 1 < end && is_jump(next + 1) && next[1].offset == branch[1].offset;
}

static bool is_sources_branch(const struct surveyor *s, const struct ug_insn *branch)
{
    return s->site && branch > s->code.items && branch + 3 < s->code.items + s->code.count &&
           !(branch->flags & UG_FUSIBLE) && is_jump(branch + 1) && branch[2].op == UG_OP_LABEL &&
           branch[2].offset == branch->offset && is_jump(branch + 3) && !has_empty_arm(s, branch);
}

/* The value of && or || is a predicate that each operand may set. The last has no branch of its
 * own, so it gets an instruction that notes it. */
static void follow_operand(struct surveyor *s, const struct ug_insn *insn)
{
    if (insn->op != UG_OP_MOV || insn->type != UG_UINT8 || s->usage.writes[insn->regs[0]] < 2)
        return;
    struct provenance origin = origin_of(s, insn->regs[1]);
    s->truths[insn->regs[0]] |= truths_of(s, origin);
    if (!origin.writer || !s->site)
        return;
    struct ug_insn note = {UG_OP_NOTE_WAY, .site = insn->site, .way = new_ways(s)};
    ug_append(s->pass->arena, s->pass->body, note, 0, 1, insn->regs);
    add_condition(s, LAST_OPERAND, note.way);
}

static bool is_failure(const struct ug_insn *insn)
{
    bool calls = (insn->op == UG_OP_CALL || insn->op == UG_OP_EXTERN) && insn->callee;
    return insn->op == UG_OP_TRAP || insn->op == UG_OP_VIOLATION ||
           (calls && ug_listed(insn->callee->name, "__assert_fail __assertfail __trap __brkpt"));
}

/* A closing brace or a label has a location too, but does no more than go on. */
static bool is_work(const struct surveyor *s, const struct ug_insn *insn, uint32_t here)
{
    return insn->op != UG_OP_LABEL && (insn->op != UG_OP_RETURN || insn->src_count) &&
           !(is_jump(insn) && s->stretch_of_label[insn->offset] == here + 1);
}

/* An arm has no location where it is on the line of the one before. A join may have none either,
 * nor an arm that only hands values to one, and those are on no line. */
static bool is_arm_without_location(const struct surveyor *s, const struct ug_insn *insn,
                                    const struct ug_insn *end)
{
    if (insn == s->code.items || ug_falls_through(insn - 1) || insn->op != UG_OP_LABEL ||
        s->jumps_to_label[insn->offset] != 1)
        return false;
    for (; insn < end && !is_location(insn); insn++)
        if (insn->op != UG_OP_LABEL && insn->op != UG_OP_BRANCH &&
            !(insn->op == UG_OP_MOV && s->usage.writes[insn->regs[0]] > 1))
            return end[-1].op != UG_OP_RETURN;
    return false;
}

static void survey_stretch(struct surveyor *s, uint32_t here, struct ug_insn *insn,
                           const struct ug_insn *end)
{
    struct ug_arena *arena = s->pass->program->arena;
    struct ug_stretch *stretch = &s->chart->stretches.items[here];
    uint32_t located = is_arm_without_location(s, insn, end) ? s->site : 0;
    stretch->first_way = (uint32_t)s->pass->program->ways.count;
    for (; insn < end; insn++) {
        if (is_location(insn)) {
            s->run += insn->site && insn->site != s->line;
            s->line = insn->site ? insn->site : s->line;
            located = s->site = insn->site;
            s->last_case = 0;
            continue;
        }
        if (located && is_work(s, insn, here)) {
            UG_PUSH(arena, stretch->sites, located);
            located = 0;
        }
        if (insn->op == UG_OP_CALL && insn->callee)
            UG_PUSH(arena, stretch->callees, insn->callee);
        stretch->fails |= is_failure(insn);
        if (insn->op == UG_OP_BRANCH && insn->src_count) {
            stretch->way = insn->way = new_ways(s);
            if (is_sources_branch(s, insn))
                name_ways(s, insn, here);
        }
        UG_PUSH(s->pass->arena, s->pass->body->code, *insn);
        follow_operand(s, insn);
        for (size_t k = 0; k < insn->dst_count; k++)
            s->writers[insn->regs[k]] = insn;
    }
    stretch->end_way = (uint32_t)s->pass->program->ways.count;
    const struct ug_insn *last = end - 1;
    uint32_t target = last->op == UG_OP_BRANCH ? s->stretch_of_label[last->offset] : 0;
    stretch->next[0] = is_jump(last) || stretch->way ? target : ug_falls_through(last) * (here + 1);
    stretch->next[1] = stretch->way ? here + 1 : 0;
}

/* Where each stretch starts, and then the end. Stretch 0 stands for none. */
static const uint32_t *divide(struct surveyor *s)
{
    struct ug_arena *scratch = &s->pass->scratch;
    s->jumps_to_label = UG_NEW(scratch, uint32_t, s->pass->body->label_count + 1);
    uint32_t *starts = UG_NEW(scratch, uint32_t, s->code.count + 2), count = 1;
    UG_EACH (insn, s->code)
        if (insn->op == UG_OP_BRANCH)
            s->jumps_to_label[insn->offset]++;
    for (uint32_t at = 0; at < s->code.count; at++) {
        const struct ug_insn *insn = &s->code.items[at];
        if (!at || insn[-1].op == UG_OP_BRANCH || !ug_falls_through(insn - 1) ||
            (insn->op == UG_OP_LABEL && s->jumps_to_label[insn->offset]))
            starts[count++] = at;
        if (insn->op == UG_OP_LABEL)
            s->stretch_of_label[insn->offset] = count - 1;
    }
    starts[count] = (uint32_t)s->code.count;
    s->chart->stretches.items = UG_NEW(s->pass->program->arena, struct ug_stretch, count);
    s->chart->stretches.count = count;
    return starts;
}

/* The compiler inlines what is __forceinline__, and does not say where a copy starts. So a line's
 * decisions are taken for copies where they repeat, with other lines between. */
static size_t period_of(const struct decision *decisions, size_t count)
{
    for (size_t period = 1; period < count; period++) {
        size_t k = count % period ? 0 : period;
        while (k && k < count && decisions[k].kind == decisions[k - period].kind &&
               (k % period || decisions[k].run != decisions[k - 1].run))
            k++;
        if (k == count)
            return period;
    }
    return count;
}

static int by_site(const void *left, const void *right)
{
    const struct decision *a = left, *b = right;
    return a->site != b->site ? (a->site > b->site) - (a->site < b->site)
                              : (a->first_way > b->first_way) - (a->first_way < b->first_way);
}

static void number_decisions(struct surveyor *s)
{
    struct decision *decisions = s->decisions.items;
    if (!decisions)
        return;
    qsort(decisions, s->decisions.count, sizeof *decisions, by_site);
    for (size_t first = 0, end = 0; first < s->decisions.count; first = end) {
        while (end < s->decisions.count && decisions[end].site == decisions[first].site)
            end++;
        size_t period = period_of(decisions + first, end - first);
        for (size_t k = first; k < end; k++)
            for (uint32_t way = decisions[k].first_way; way < decisions[k].end_way; way++) {
                way_at(s, way)->site = decisions[k].site;
                way_at(s, way)->branch = (int)((k - first) % period) + 1;
            }
    }
}

void ug_chart_flow(struct ug_pass *pass)
{
    struct ug_body *body = pass->body;
    bool is_users = false;
    UG_EACH (insn, body->code)
        is_users |= is_location(insn) && insn->site;
    if (!is_users)
        return;
    struct surveyor s = {pass,
                         &pass->function->chart,
                         .usage = ug_count_usage(pass),
                         UG_NEW(&pass->scratch, const struct ug_insn *, body->values.count),
                         UG_NEW(&pass->scratch, uint8_t, body->values.count),
                         UG_NEW(&pass->scratch, uint32_t, body->label_count + 1)};
    s.code = ug_take_code(body);
    ug_expect_code(pass->arena, body, s.code.count);
    s.chart->entry = new_ways(&s);
    const uint32_t *starts = divide(&s);
    for (uint32_t k = 1; k < s.chart->stretches.count; k++)
        survey_stretch(&s, k, s.code.items + starts[k], s.code.items + starts[k + 1]);
    s.chart->end_way = (uint32_t)pass->program->ways.count;
    number_decisions(&s);
}
