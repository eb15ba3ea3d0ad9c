/* reference/guest/survey.h: follows what comes from the GPU through the host's code, in an IEEE
 * run. That shows where the program compares its results, and where it uses what no kernel wrote.
 */
#pragma once
#include "reference/guest/statements.h"

extern const struct ug_tagging ug_survey_tagging;

/* The tag of what arrives in the present call. */
ug_tag ug_survey_arrival(const struct ug_area *from, uint64_t size, bool is_mirror);
/* That of such bytes, `offset` into the copy or the mirror, if the device gave them this mark. */
ug_tag ug_survey_unwritten(ug_tag arrival, ug_tag mark, uint64_t offset, bool follows_another);
/* That of such bytes, if a kernel stored them at this place; and that place's number in the
 * account.
 */
ug_tag ug_survey_stored(ug_tag arrival, struct ug_place place);
uint32_t ug_survey_store_line(ug_tag tag);
/* The mark that a word takes back to the device. */
ug_tag ug_survey_mark(ug_tag tag);

/* These give the tag of the result. */
ug_tag ug_survey_load(const struct ug_hook_site *site, struct ug_host_statement *statement,
                      struct ug_cell value);
ug_tag ug_survey_operation(struct ug_host_statement *statement, const struct ug_cell x[3]);
/* Of the absolute value of a complex number with these parts. */
ug_tag ug_survey_magnitude(ug_tag real, ug_tag imaginary);
/* Whether operand `operand` is from the GPU, and the other is not from the same copy. */
bool ug_survey_relates(const struct ug_cell x[2], int operand);
/* Whether it is from the GPU, and no difference. */
bool ug_survey_is_result(ug_tag tag);
/* The tap of a statement in which `operand`, which has this tag, meets a value of the host's. */
struct ug_tap ug_survey_meeting(const struct ug_host_statement *statement, enum ug_type type,
                                int operand, ug_tag tag);
/* Of memcmp, with the first tag that each block has. */
void ug_survey_blocks(struct ug_host_statement *statement, enum ug_type type, const ug_tag tags[2]);
/* `effect` completes "the host ...": "prints". */
void ug_survey_use(ug_tag tag, unsigned size, const char *effect, uint32_t line);
/* Lists what it has found in the account. */
void ug_close_survey(void);

/* The plugin's own tags mean nothing here, nor do those of marks.h. */
static inline ug_tag ug_surveyed(ug_tag tag)
{
    return tag > UG_HOOK_LOST && !ug_is_pair(tag) ? tag : 0;
}
