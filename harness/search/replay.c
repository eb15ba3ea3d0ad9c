#include "harness/search/replay.h"

/* The others explain the line. */
static bool is_of_values(const struct ug_note *note)
{
    return !note->place.file;
}

static void take_line(struct ug_result *result, const struct ug_finding *found, const char *sizes)
{
    struct ug_arena *arena = &result->arena;
    struct ug_finding *finding = result->findings.items;
    struct ug_findings copy = {0};
    size_t kept = 0;
    found = ug_finding_copy(arena, &copy, found);
    UG_EACH (note, finding->notes)
        if (is_of_values(note))
            finding->notes.items[kept++] = *note;
    finding->notes.count = kept;
    UG_EACH (note, found->notes)
        if (!is_of_values(note))
            UG_PUSH(arena, finding->notes, *note);
    finding->place = found->place;
    ug_finding_note(arena, finding, "line", UG_NOWHERE,
                    "sought with %s, where fewer repairs fit by chance", sizes);
}

bool ug_is_sought_wider(enum ug_cause cause)
{
    return cause == UG_CAUSE_LOGIC || cause == UG_CAUSE_UNWRITTEN;
}

void ug_replay(const struct ug_case_file *file, const struct ug_witness *witness,
               const struct ug_case_choice *choice, const struct ug_check_options *options,
               struct ug_result *result)
{
    ug_check(file, choice, options, result);
    if (!witness->wider.count || options->verdict_only || result->verdict != UG_BUG ||
        !ug_is_sought_wider(ug_result_cause(result)))
        return;
    struct ug_arena scratch = {0};
    struct ug_strings settings = {0};
    ug_strings_join(&scratch, &settings,
                    (struct ug_strings){(const char **)choice->settings, choice->setting_count});
    ug_strings_join(&scratch, &settings, witness->wider);
    struct ug_case_choice wider = *choice;
    struct ug_check_options quiet = {UG_DEVICE_EMULATED, .jobs = options->jobs,
                                     .cancel = options->cancel};
    struct ug_result there;
    wider.settings = settings.items;
    wider.setting_count = settings.count;
    struct ug_steering repeated;
    if (witness->every && choice->steering) {
        repeated = ug_repeat_pins(&scratch, choice->steering, witness->every);
        wider.steering = &repeated;
    }
    ug_check(file, &wider, &quiet, &there);
    const struct ug_finding *found = there.findings.items;
    if (there.verdict == UG_BUG && found->cause == ug_result_cause(result) && found->place.file &&
        !ug_same_place(found->place, result->findings.items->place))
        take_line(result, found, UG_JOINED(&scratch, witness->wider, ", "));
    result->seconds += there.seconds;
    ug_arena_free(&there.arena);
    ug_arena_free(&scratch);
}
