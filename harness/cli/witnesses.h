/* harness/cli/witnesses.h: --witness: the file that a check replays, or that a search writes. */
#pragma once
#include "harness/cli/options.h"

/* Without --search, gives the model task the witness's input, and the command its case if it names
 * none. These two complain where they fail. */
bool ug_begin_replay(struct ug_options *options);
/* Whether the tasks take that input, or the search's witnesses have somewhere to go. */
bool ug_witness_suits(struct ug_options *options, const struct ug_tasks *tasks);

/* Writes the result's witnesses, and adds to it how each is replayed. One that cannot be written
 * is a warning, since the JSON has it too. */
void ug_save_witnesses(struct ug_options *options, const struct ug_task *task,
                       struct ug_result *result);
