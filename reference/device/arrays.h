/* reference/device/arrays.h: whole arrays into and out of the device, with their wide values. */
#pragma once
#include "reference/device/device.h"

/* An allocation with the buffer's name and contents, which must outlive the device. A tape knows
 * its elements by `number`. 0 if the run had to stop. */
uint64_t ug_emulator_place(struct ug_emulator *device, const struct ug_buffer *buffer,
                           size_t number);
/* Makes `array`, in the run's arena, of the view's elements from `address`. Those that were never
 * stored are flagged, and those made of unwritten data are reported under `name`. `nodes`, unless
 * NULL, gets their nodes on the tape. False if the address does not have that many. */
bool ug_emulator_read_array(struct ug_emulator *device, uint64_t address,
                            const struct ug_view *view, const char *name, struct ug_array *array,
                            uint32_t *nodes);
