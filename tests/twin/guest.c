/* tests/twin/guest.c: a guest that leaves all arithmetic as it is, and runs no kernel. It
 * prints "hooks in FILE" for each file whose host code multiplied floats. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hooks.h"

#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(bugprone-reserved-identifier,misc-unused-parameters)

uint8_t __ulp_pages[UG_HOOK_PAGES];
struct ug_hook_zone __ulp_zones[UG_HOOK_ZONES];
uint32_t __ulp_unset;
__thread struct ug_hook_thread __ulp_thread;

__attribute__((constructor)) static void allow_every_address(void)
{
    static struct ug_hook_object anywhere = {0, 1ULL << 47};
    for (size_t k = 0; k < UG_HOOK_ZONES; k++)
        __ulp_zones[k] = (struct ug_hook_zone){&anywhere, UG_HOOK_ZONE_SHIFT};
}

uint32_t __ulp_load(struct ug_hook_site *site, const void *address)
{
    return 0;
}

void __ulp_store(struct ug_hook_site *site, void *address, uint64_t bits, uint32_t tag)
{
}

void __ulp_copy(struct ug_hook_site *site, void *to, const void *from, uint64_t size)
{
}

ug_hook_result __ulp_operate(struct ug_hook_site *site, uint64_t result, uint64_t a, uint32_t a_tag,
                             uint64_t b, uint32_t b_tag)
{
    if (site->file && site->type >= UG_HOOK_FLOAT && strcmp(site->operation, "mul") == 0)
        fprintf(stderr, "hooks in %s of unit %s\n", basename(site->file), site->unit);
    return result;
}

ug_hook_result __ulp_operate3(struct ug_hook_site *site, uint64_t result,
                              const struct ug_hook_value operands[3])
{
    return result;
}

void __ulp_before(struct ug_hook_site *site, const void *callee, struct ug_hook_value *values,
                  uint32_t count)
{
}

void __ulp_after(struct ug_hook_site *site, struct ug_hook_value *values, uint32_t count)
{
}

void **__cudaRegisterFatBinary(void *binary)
{
    return binary;
}

void __cudaRegisterFatBinaryEnd(void **binary)
{
}

void __cudaUnregisterFatBinary(void **binary)
{
}

void __cudaRegisterFunction(void **binary, const void *stub, const char *name)
{
    fprintf(stderr, "kernel %s\n", name);
}

void __cudaRegisterVar(void **binary)
{
}

int cudaRuntimeGetVersion(int *version)
{
    *version = 4242;
    return 0;
}
// NOLINTEND(bugprone-reserved-identifier,misc-unused-parameters)
