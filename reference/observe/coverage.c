/* reference/observe/coverage.c: the lines and directions of device code that threads visited. The
 * executor notes only the ways that they went; the functions' charts give the rest. */
#include "reference/observe/log.h"

enum { CAN_END = 1, IN_REACH = 2, VISITED = 4 };

struct spot {
    const struct ug_function *function;
    uint32_t stretch; /* 0 in a function with no chart */
};

struct route_finder {
    const struct ug_program *program;
    const uint8_t *gone;
    struct ug_arena arena;
    uint8_t **states; /* [function][stretch] */
    UG_LIST(struct spot) pending;
};

struct ways_gone {
    struct ug_log *log;
    uint8_t *flags;
    bool *was_launched; /* by function */
};

static uint8_t *flags_for_ways(void *self)
{
    struct ways_gone *gone = self;
    const struct ug_program *program = gone->log->now->program;
    gone->was_launched = UG_NEW(&gone->log->arena, bool, program->functions.count);
    return gone->flags = ug_alloc(&gone->log->arena, program->ways.count);
}

static void launch_begins(void *self)
{
    struct ways_gone *gone = self;
    const struct ug_function *kernel = gone->log->now->launch->kernel;
    gone->flags[kernel->chart.entry] = gone->was_launched[kernel->index] = true;
}

static void find_ends(const struct ug_chart *chart, uint8_t *states)
{
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t k = chart->stretches.count; k-- > 1;) {
            const struct ug_stretch *stretch = &chart->stretches.items[k];
            if (states[k] || stretch->fails ||
                (stretch->next[0] && !states[stretch->next[0]] && !states[stretch->next[1]]))
                continue;
            states[k] = CAN_END;
            grew = true;
        }
    }
}

/* Whether only a failed assert or a trap lies that way, while the other way leads on. */
static bool leads_to_failure(const struct ug_stretch *stretch, const uint8_t *states, int side)
{
    return stretch->way && !(states[stretch->next[side]] & CAN_END) &&
           (states[stretch->next[!side]] & CAN_END);
}

static void mark(struct route_finder *finder, struct spot spot, uint8_t state)
{
    uint8_t *known = &finder->states[spot.function->index][spot.stretch];
    if (!(*known & state))
        UG_PUSH(&finder->arena, finder->pending, spot);
    *known |= state;
}

static void enter(struct route_finder *finder, const struct ug_function *function, uint8_t state)
{
    if (function->chart.entry || state == IN_REACH)
        mark(finder, (struct spot){function, function->chart.entry != 0}, state);
}

static bool goes_on(const struct route_finder *finder, struct spot spot, int side, uint8_t state)
{
    const struct ug_stretch *stretch = &spot.function->chart.stretches.items[spot.stretch];
    const struct ug_way *ways = &finder->program->ways.items[stretch->way];
    if (!stretch->next[side] || !stretch->way)
        return stretch->next[side];
    if (ways[side].is_impossible)
        return false;
    return state == VISITED
               ? ways[!side].is_impossible || ways->is_idle
               : !leads_to_failure(stretch, finder->states[spot.function->index], side);
}

static void spread(struct route_finder *finder, uint8_t state)
{
    while (finder->pending.count) {
        struct spot spot = finder->pending.items[--finder->pending.count];
        if (!spot.stretch) {
            UG_EACH (callee, spot.function->callees)
                enter(finder, *callee, state);
            continue;
        }
        const struct ug_stretch *stretch = &spot.function->chart.stretches.items[spot.stretch];
        UG_EACH (callee, stretch->callees)
            enter(finder, *callee, state);
        for (int side = 0; side < 2; side++)
            if (goes_on(finder, spot, side, state))
                mark(finder, (struct spot){spot.function, stretch->next[side]}, state);
    }
}

static void find_visited(struct route_finder *finder)
{
    UG_EACH (function, finder->program->functions) {
        const struct ug_chart *chart = &(*function)->chart;
        if (finder->gone[chart->entry])
            enter(finder, *function, VISITED);
        UG_EACH (stretch, chart->stretches)
            for (uint32_t side = 0; stretch->way && side < 2; side++)
                if (finder->gone[stretch->way + side])
                    mark(finder, (struct spot){*function, stretch->next[side]}, VISITED);
    }
    spread(finder, VISITED);
}

/* A function that nothing calls by name is there because its address is taken. */
static void reach_through_pointers(struct route_finder *finder)
{
    const struct ug_program *program = finder->program;
    bool *is_named = UG_NEW(&finder->arena, bool, program->functions.count), uses_pointers = false;
    UG_EACH (function, program->functions) {
        const uint8_t *states = finder->states[(*function)->index];
        uses_pointers |= (*function)->calls_by_pointer && ((states[0] | states[1]) & IN_REACH);
        UG_EACH (callee, (*function)->callees)
            is_named[(*callee)->index] = true;
    }
    UG_EACH (function, program->functions)
        if (uses_pointers && !is_named[(*function)->index] && !(*function)->is_kernel)
            enter(finder, *function, IN_REACH);
    spread(finder, IN_REACH);
}

static void find_reach(struct route_finder *finder, const bool *was_launched)
{
    const struct ug_program *program = finder->program;
    UG_EACH (each, program->functions) {
        const struct ug_function *function = *each;
        if ((function->is_kernel && !function->is_out_of_reach) || was_launched[function->index] ||
            (function->chart.entry && finder->gone[function->chart.entry]))
            enter(finder, function, IN_REACH);
    }
    spread(finder, IN_REACH);
    reach_through_pointers(finder);
}

static void add(const struct route_finder *finder, struct ug_run *run, uint32_t site,
                struct ug_waypoint point)
{
    struct ug_place place = finder->program->sites.items[site];
    point.line = place.line;
    ug_coverage_add(&run->arena, &run->coverage, place.file, point);
}

static void list_function(struct route_finder *finder, const struct ug_chart *chart,
                          const uint8_t *states, struct ug_run *run)
{
    const struct ug_way *ways = finder->program->ways.items;
    /* From the end, since the operands of a test for failure come before its branch. */
    uint32_t first_hidden = UINT32_MAX;
    for (size_t k = chart->stretches.count; k-- > 1;) {
        const struct ug_stretch *stretch = &chart->stretches.items[k];
        if (!(states[k] & IN_REACH))
            continue;
        UG_EACH (site, stretch->sites)
            add(finder, run, *site, (struct ug_waypoint){.is_visited = states[k] & VISITED});
        uint32_t end = stretch->end_way;
        if (leads_to_failure(stretch, states, 0) || leads_to_failure(stretch, states, 1))
            first_hidden = end = stretch->first_operand ? stretch->first_operand : stretch->way;
        else if (stretch->end_way > first_hidden)
            end = first_hidden;
        for (uint32_t way = stretch->first_way; way < end; way++)
            if (ways[way].outcome && !ways[way].is_impossible && !ways[way ^ 1].is_impossible &&
                !ways[way].is_idle)
                add(finder, run, ways[way].site,
                    (struct ug_waypoint){0, ways[way].branch, ways[way].outcome,
                                         finder->gone[way]});
    }
}

static void list_coverage(void *self)
{
    struct ways_gone *gone = self;
    const struct ug_now *now = gone->log->now;
    struct ug_run *run = gone->log->run;
    struct route_finder finder = {now->program, gone->flags};
    finder.states = UG_NEW(&finder.arena, uint8_t *, now->program->functions.count);
    UG_EACH (function, now->program->functions) {
        const struct ug_chart *chart = &(*function)->chart;
        finder.states[(*function)->index] = ug_alloc(&finder.arena, chart->stretches.count + 2);
        find_ends(chart, finder.states[(*function)->index]);
    }
    find_visited(&finder);
    find_reach(&finder, gone->was_launched);
    UG_EACH (function, now->program->functions)
        list_function(&finder, &(*function)->chart, finder.states[(*function)->index], run);
    ug_arena_free(&finder.arena);
    if (now->status->stopped || now->status->faulted)
        run->coverage.partial = "a fault ended the run";
    else if (run->facts.blocks_run < run->facts.blocks)
        run->coverage.partial = "only a sample of the blocks was run";
}

const struct ug_checker ug_ways_gone = {
    ug_is_covered,
    sizeof(struct ways_gone),
    {.flags_for_ways = flags_for_ways, .launch_begins = launch_begins, .close = list_coverage}};
