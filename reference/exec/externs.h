/* reference/exec/externs.h: the library functions that code may call. */
#pragma once
#include "reference/exec/copy.h"

enum { UG_EXTERN_ARGUMENTS = 8 };

/* One lane's call. A struct argument is its address. */
struct ug_call {
    struct ug_machine *m;
    uint32_t lane;
    uint64_t x[UG_EXTERN_ARGUMENTS];
    void *state; /* its library's */
};

struct ug_extern {
    const char *name; /* one that ends in * is a prefix */
    uint64_t (*run)(const struct ug_call *call);
};

void ug_call_extern(struct ug_machine *m, const struct ug_function *function, uint32_t mask);

/* The program's memory, checked like any access. Both give 0, or "", after a fault. */
uint64_t ug_call_read(const struct ug_call *call, uint64_t address, unsigned size);
const char *ug_call_string(const struct ug_call *call, uint64_t address);
void ug_call_write(const struct ug_call *call, uint64_t address, unsigned size, uint64_t bits);
