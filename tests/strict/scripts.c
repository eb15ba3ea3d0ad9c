/* tests/strict/scripts.c: random programs of accesses, fences, flags and barriers. The race checker
 * must agree with a plain one, which has a vector clock a thread and forgets no access. */
#include "reference/number/lanes.h"
#include "tests/alone.h"
#include "tests/strict/compiled.h"

enum { SCRIPTS = 600, STEPS = 100, CELLS = 3, SCOPES = 2 };

/* For each actor, the steps before which its accesses are known. */
struct vector {
    int before[ACTORS];
};

struct known {
    struct vector acquired, observed[SCOPES], released[SCOPES];
};

struct script {
    struct script_step steps[MAX_STEPS];
    int flags[1024 - 3 * MAX_STEPS]; /* with the steps, the contents of k */
    int count;
    struct known actors[ACTORS];
    struct vector carried[MAX_STEPS][SCOPES]; /* by the flag that a step signalled */
};

static unsigned short seed[3] = {4, 5, 6};

static int below(int limit)
{
    return (int)(nrand48(seed) % limit);
}

static void join(struct vector *into, const struct vector *other)
{
    for (int k = 0; k < ACTORS; k++)
        into->before[k] = UG_MAX(into->before[k], other->before[k]);
}

static bool would_race(const struct script *script, int actor, int action, int cell)
{
    for (int at = 0; at < script->count; at++) {
        struct script_step earlier = script->steps[at];
        int other = __builtin_ctz(earlier.actors);
        if (earlier.action <= WRITE && earlier.argument == cell && other != actor &&
            (action == WRITE || earlier.action == WRITE) &&
            at >= script->actors[actor].acquired.before[other])
            return true;
    }
    return false;
}

static void meet(struct script *script, int actors)
{
    struct known pooled = {0};
    UG_EACH_LANE (k, actors) {
        script->actors[k].acquired.before[k] = script->count;
        join(&pooled.acquired, &script->actors[k].acquired);
        for (int scope = 0; scope < SCOPES; scope++) {
            join(&pooled.observed[scope], &script->actors[k].observed[scope]);
            join(&pooled.released[scope], &script->actors[k].released[scope]);
        }
    }
    UG_EACH_LANE (k, actors)
        script->actors[k] = pooled;
}

static void add(struct script *script, int action, int actors, int argument)
{
    int actor = __builtin_ctz(actors);
    struct known *own = &script->actors[actor];
    if (action == FENCE) {
        own->acquired.before[actor] = script->count;
        for (int scope = 0; scope < argument; scope++)
            join(&own->acquired, &own->observed[scope]);
        for (int scope = 0; scope < argument; scope++)
            join(&own->released[scope], &own->acquired);
    } else if (action == SIGNAL) {
        memcpy(script->carried[argument], own->released, sizeof own->released);
    } else if (action == WAIT) {
        if (__builtin_ctz(script->steps[argument].actors) / ACTORS_A_BLOCK ==
            actor / ACTORS_A_BLOCK)
            join(&own->observed[0], &script->carried[argument][0]);
        join(&own->observed[1], &script->carried[argument][1]);
    } else if (action >= SYNC_BLOCK) {
        meet(script, actors);
    }
    script->steps[script->count++] = (struct script_step){action, actors, argument};
}

/* Mostly whole, so that long chains arise. */
static void add_hand_off(struct script *script, int from, int to)
{
    if (below(6))
        add(script, FENCE, 1 << from, below(4) ? DEVICE_FENCE : BLOCK_FENCE);
    int flag = script->count;
    add(script, SIGNAL, 1 << from, flag);
    add(script, WAIT, 1 << to, flag);
    if (below(6))
        add(script, FENCE, 1 << to, below(4) ? DEVICE_FENCE : BLOCK_FENCE);
}

/* It has at most one access that races, and none unless it `may_race`. True if it has one. */
static bool write_script(struct script *script, bool may_race)
{
    bool races = false;
    *script = (struct script){0};
    for (int from_step = below(STEPS); script->count < STEPS;) {
        int actor = below(ACTORS), block = actor / ACTORS_A_BLOCK * ACTORS_A_BLOCK,
            warp = actor / ACTORS_A_WARP * ACTORS_A_WARP;
        int action = below(4) ? READ : WRITE, cell = below(CELLS), choice = below(40);
        bool is_racy = would_race(script, actor, action, cell);
        if (choice < 30 && (!is_racy || (may_race && !races && script->count > from_step))) {
            races |= is_racy;
            add(script, action, 1 << actor, cell);
        } else if (choice >= 37) {
            add_hand_off(script, actor, below(ACTORS));
        } else if (choice == 36) {
            add(script, SYNC_BLOCK, 0x3f << block, 0);
        } else if (choice >= 34) {
            add(script, SYNC_WARPS, 0x3f << block & ~(3 << warp),
                1 + (warp - block) / ACTORS_A_WARP);
        } else if (choice >= 32) {
            add(script, choice == 32 ? SYNC_WARP : SYNC_LANES, 3 << warp, 0);
        }
    }
    return races;
}

TEST(a_race_is_found_exactly_where_plain_vector_clocks_have_one)
{
    static struct script script;
    int racy = 0;
    struct ug_error err;
    const struct ug_program *program = decode_side(&port, NULL, &err);
    assert_non_null(program);
    for (int number = 0; number < SCRIPTS; number++) {
        bool races = write_script(&script, number % 2);
        struct ug_job *job = job_for(KERNEL_script, 2, 96, script.count);
        struct ug_run_options options = {.order = number / 2 % 3, .seed = number, .check = true};
        struct ug_run run;
        job->buffers.items[2].bytes = &script;
        assert_true(launch_alone(&port, program, "script", options, &run, &err));
        if (races != (run.findings.count > 0) ||
            (races && run.findings.items->cause != UG_CAUSE_RACE))
            fail_msg("script %d: %s", number,
                     run.findings.count ? run.findings.items->message : "a race is missed");
        racy += races;
        ug_run_free(&run);
    }
    assert_in_range(racy, SCRIPTS / 3, SCRIPTS / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_race_is_found_exactly_where_plain_vector_clocks_have_one)};
    return cmocka_run_group_tests(tests, compile, free_case);
}
