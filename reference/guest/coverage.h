/* reference/guest/coverage.h: what host code has visited, from the flags of base/chart.h. */
#pragma once

/* Both are for the end of a run. The first comes before the device is closed, and in a case
 * tells it which kernels `run` cannot reach. The second adds to the coverage that it then left. */
void ug_read_host_charts(void);
void ug_add_host_coverage(void);
