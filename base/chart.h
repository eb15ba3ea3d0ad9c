/* base/chart.h: what gpu/plugin tells reference/guest of the lines and branches of host code.
 *
 * Each unit has an ELF note, which keeps no function from being dropped by the linker. It holds the
 * distance, as 32 bits, from there to the unit's flags: bytes that the code sets to 1 as it passes.
 * Records follow, each a letter and then text up to a NUL. The plugin is C++, and includes this. */
#pragma once
#include <stdint.h>

#define UG_CHART_NOTE "ulpgate"
enum { UG_CHART_VERSION = 1 }; /* the note's type */

enum ug_chart_record {
    UG_CHART_UNIT = 'U',      /* its name; the first record */
    UG_CHART_FUNCTION = 'F',  /* its key. All that follows is its own, up to the next */
    UG_CHART_REFERENCE = 'R', /* the key of a function that it calls, or whose address it has */
    UG_CHART_FILE = 'P',      /* the path of the lines that follow, as in a hook's site */
    UG_CHART_ENTRY = 'E',     /* flag, line: the function's head */
    UG_CHART_LINE = 'L',      /* flag, line */
    UG_CHART_DIRECTION = 'D', /* flag, line, branch, outcome: as in ug_waypoint */
};

/* FNV-1a. Symbols of templates run to kilobytes. */
static inline uint64_t ug_chart_key(const char *symbol)
{
    uint64_t key = 0xcbf29ce484222325;
    for (; *symbol; symbol++)
        key = (key ^ (unsigned char)*symbol) * 0x100000001b3;
    return key;
}
