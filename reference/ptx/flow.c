/* reference/ptx/flow.c: passes over the branches of a body. */
#include "reference/ptx/passes.h"

enum { MAX_JUMP_CHAIN = 16 };

static uint32_t *label_positions(struct ug_pass *pass)
{
    const struct ug_body *body = pass->body;
    uint32_t *positions = UG_NEW(&pass->scratch, uint32_t, body->label_count + 1);
    for (size_t at = 0; at < body->code.count; at++)
        if (body->code.items[at].op == UG_OP_LABEL)
            positions[body->code.items[at].offset] = (uint32_t)at;
    return positions;
}

static bool is_jump(const struct ug_insn *insn)
{
    return insn->op == UG_OP_BRANCH && !insn->src_count && !ug_has_way(insn);
}

/* The first real instruction at or after `at`. A body never ends in a label. */
static size_t skip_labels(const struct ug_body *body, size_t at)
{
    while (at + 1 < body->code.count && body->code.items[at].op == UG_OP_LABEL)
        at++;
    return at;
}

static void thread_jumps(struct ug_body *body, const uint32_t *positions)
{
    UG_EACH (insn, body->code)
        for (int hop = 0; insn->op == UG_OP_BRANCH && hop < MAX_JUMP_CHAIN; hop++) {
            const struct ug_insn *next =
                &body->code.items[skip_labels(body, positions[insn->offset])];
            if (!is_jump(next))
                break;
            insn->offset = next->offset;
        }
}

static void drop_unreachable(struct ug_pass *pass, const uint32_t *positions)
{
    struct ug_body *body = pass->body;
    bool *reached = UG_NEW(&pass->scratch, bool, body->code.count);
    bool *used = UG_NEW(&pass->scratch, bool, body->label_count + 1);
    UG_LIST(uint32_t) starts = {0};
    UG_PUSH(&pass->scratch, starts, 0);
    while (starts.count)
        for (size_t at = starts.items[--starts.count]; at < body->code.count && !reached[at];
             at++) {
            const struct ug_insn *insn = &body->code.items[at];
            reached[at] = true;
            if (insn->op == UG_OP_BRANCH) {
                used[insn->offset] = true;
                UG_PUSH(&pass->scratch, starts, positions[insn->offset]);
            }
            if (!ug_falls_through(insn))
                break;
        }
    size_t kept = 0;
    for (size_t at = 0; at < body->code.count; at++) {
        const struct ug_insn *insn = &body->code.items[at];
        if (reached[at] && (insn->op != UG_OP_LABEL || used[insn->offset]))
            body->code.items[kept++] = *insn;
    }
    body->code.count = kept;
}

static void drop_branch(struct ug_program *program, struct ug_insn *insn)
{
    struct ug_way *ways = program->ways.items;
    if (ug_has_way(insn) && !insn->src_count) {
        *insn = ug_note_of(insn->way, insn->site);
        return;
    }
    ways[insn->way].is_idle = ways[insn->way ^ 1].is_idle = true;
    ug_delete(insn);
}

static bool shorten_branches(struct ug_pass *pass, const uint32_t *positions)
{
    struct ug_body *body = pass->body;
    bool changed = false;
    for (size_t at = 0; at + 1 < body->code.count; at++) {
        struct ug_insn *insn = &body->code.items[at];
        if (insn->op != UG_OP_BRANCH)
            continue;
        size_t target = skip_labels(body, positions[insn->offset]);
        if (target == skip_labels(body, at + 1)) {
            drop_branch(pass->program, insn);
            changed = true;
        } else if (insn->src_count && is_jump(insn + 1) && at + 2 < body->code.count &&
                   target == skip_labels(body, at + 2)) {
            insn->flags ^= UG_NEGATED;
            insn->way ^= 1;
            insn->offset = insn[1].offset;
            ug_delete(insn + 1);
            changed = true;
        }
    }
    return changed;
}

void ug_tidy_flow(struct ug_pass *pass)
{
    do {
        const uint32_t *positions = label_positions(pass);
        thread_jumps(pass->body, positions);
        drop_unreachable(pass, positions);
    } while (shorten_branches(pass, label_positions(pass)));
}

/* A list of block numbers. */
struct link {
    uint32_t block;
    const struct link *next;
};

static bool starts_at(const struct link *list, uint32_t block)
{
    return list && list->block == block;
}

static void add_link(struct ug_arena *arena, const struct link **list, uint32_t block)
{
    if (!starts_at(*list, block))
        *list = ug_copy(arena, &(struct link){block, *list}, sizeof **list);
}

/* Blocks are numbered from 1, which is the entry and has no predecessor. */
struct graph {
    const struct link **predecessors, **writers, **early_readers;
    uint32_t *writes, *visited; /* by block: the register for which that was last true */
    uint32_t *pending;
};

static struct graph build_graph(struct ug_pass *pass)
{
    const struct ug_body *body = pass->body;
    struct ug_arena *arena = &pass->scratch;
    size_t most = body->code.count + 2;
    struct graph graph = {UG_NEW(arena, const struct link *, most),
                          UG_NEW(arena, const struct link *, body->values.count),
                          UG_NEW(arena, const struct link *, body->values.count),
                          UG_NEW(arena, uint32_t, most),
                          UG_NEW(arena, uint32_t, most),
                          UG_NEW(arena, uint32_t, most)};
    const uint32_t *positions = label_positions(pass);
    uint32_t block = 1;
    for (uint32_t at = 0; at < body->code.count; at++) {
        const struct ug_insn *insn = &body->code.items[at];
        if (insn->op == UG_OP_LABEL || (at && insn[-1].op == UG_OP_BRANCH)) {
            if (!at || ug_falls_through(insn - 1))
                add_link(arena, &graph.predecessors[at + 2], block);
            block = at + 2;
        }
        if (insn->op == UG_OP_BRANCH)
            add_link(arena, &graph.predecessors[positions[insn->offset] + 2], block);
        for (size_t k = 0; k < insn->src_count; k++)
            if (!starts_at(graph.writers[ug_sources(insn)[k]], block))
                add_link(arena, &graph.early_readers[ug_sources(insn)[k]], block);
        for (size_t k = 0; k < insn->dst_count; k++)
            add_link(arena, &graph.writers[insn->regs[k]], block);
    }
    return graph;
}

static bool live_at_entry(struct graph *graph, uint32_t reg)
{
    size_t count = 0;
    for (const struct link *link = graph->writers[reg]; link; link = link->next)
        graph->writes[link->block] = reg;
    for (const struct link *link = graph->early_readers[reg]; link; link = link->next)
        graph->visited[graph->pending[count++] = link->block] = reg;
    while (count) {
        uint32_t block = graph->pending[--count];
        if (block == 1)
            return true;
        for (const struct link *link = graph->predecessors[block]; link; link = link->next)
            if (graph->writes[link->block] != reg && graph->visited[link->block] != reg)
                graph->visited[graph->pending[count++] = link->block] = reg;
    }
    return false;
}

void ug_mark_undefined(struct ug_pass *pass)
{
    struct ug_body *body = pass->body;
    struct graph graph = build_graph(pass);
    struct ug_insns code = ug_take_code(body);
    for (uint32_t reg = body->param_count + 1; reg < body->values.count; reg++)
        if (ug_is_variable(body, reg) && live_at_entry(&graph, reg))
            ug_append(pass->arena, body, (struct ug_insn){.op = UG_OP_UNDEFINED}, 1, 0, &reg);
    if (!body->code.count) {
        body->code = code;
        return;
    }
    ug_expect_code(pass->arena, body, code.count);
    UG_EACH (insn, code)
        UG_PUSH(pass->arena, body->code, *insn);
}
