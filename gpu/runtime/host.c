/* The machine of a program that uses no GPU: all its memory is the host's. */
#include <stdlib.h>
#include <string.h>

#include "exchange.h"

void ug_machine_open(struct ug_exchange *exchange)
{
    (void)exchange;
}

void *ug_machine_allocate(uint64_t size)
{
    return malloc(size);
}

void ug_machine_free(void *address)
{
    free(address);
}

void ug_machine_copy(void *to, const void *from, uint64_t size)
{
    if (from)
        memcpy(to, from, size);
    else
        memset(to, 0, size);
}

void ug_machine_finish(void)
{
}
