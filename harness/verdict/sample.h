/* harness/verdict/sample.h: a few blocks of a launch that is too large to emulate whole. */
#pragma once
#include "harness/verdict/comparison.h"

/* There is none once sampling is given up. One that lasts is of independent blocks, so that what
 * they write is what the whole launch would. */
struct ug_sample {
    const struct ug_trial *checked, *exact;
    const uint8_t **written; /* [output][element]: those to be judged by `exact` */
    const uint8_t **stored;  /* all that the blocks stored, of which `outliers` is a share */
};
