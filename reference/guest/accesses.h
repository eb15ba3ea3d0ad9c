/* reference/guest/accesses.h: what is checked when host code uses memory. */
#pragma once
#include "reference/guest/statements.h"

/* False, with the run stopped, if the address is the device's; or if the site is a call, and the
 * bytes leave the object that it was given. Other sites have been checked by the plugin's code. */
bool ug_host_touches(struct ug_hook_site *site, const void *address, uint64_t size, bool writes);
/* As __ulp_outside. False if it has stopped the run, which it does only for a certain fault. */
bool ug_may_leave(struct ug_hook_site *site, const struct ug_hook_object *object,
                  const void *address, uint64_t size, bool writes);

/* Those of the call that is under way; and the object of a pointer among them, or NULL. */
void ug_note_arguments(const struct ug_hook_value *arguments, uint32_t count);
const struct ug_hook_object *ug_object_passed(const void *pointer);
/* Gives the start and size of the heap's block around an address, if there is one. */
bool ug_block_around(uint64_t *address, uint64_t *size);
