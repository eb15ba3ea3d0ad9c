/* The layout is that of gfortran's array descriptor since version 8. */
#include "reference/guest/fortran.h"

enum { INTEGER = 1, REAL = 3, COMPLEX = 4, MOST_RANKS = 15 };

struct descriptor {
    char *start;
    size_t offset, element_size;
    int version;
    signed char rank, type;
    short attribute;
    ptrdiff_t span;
    struct {
        ptrdiff_t stride, first, last;
    } axes[];
};

static uint8_t type_of(int type, int kind)
{
    if (type == INTEGER && kind <= 8)
        return UG_HOOK_INT8 + __builtin_ctz(kind);
    if (type != REAL && type != COMPLEX)
        return UG_HOOK_OTHER;
    return kind == 4    ? UG_HOOK_FLOAT
           : kind == 8  ? UG_HOOK_DOUBLE
           : kind == 10 ? UG_HOOK_LONG_DOUBLE
                        : UG_HOOK_QUAD;
}

void ug_each_fortran_item(const struct ug_host_call *call,
                          void (*visit)(const struct ug_host_call *call, uint8_t type, char *at,
                                        uint64_t size))
{
    const char *name = call->site->operation;
    const struct descriptor *array =
        strstr(name, "array") ? (const void *)ug_pointer_in(&call->x[1]) : NULL;
    int category = array                     ? array->type
                   : strstr(name, "integer") ? INTEGER
                   : strstr(name, "real")    ? REAL
                                             : COMPLEX;
    uint8_t type = type_of(category, (int)call->x[2].bits);
    if (type == UG_HOOK_OTHER)
        return;
    uint64_t size = (uint64_t)ug_size_of_hook(type) * (category == COMPLEX ? 2 : 1), count = 1;
    if (!array) {
        visit(call, type, ug_pointer_in(&call->x[1]), size);
        return;
    }
    int rank = UG_MIN((unsigned char)array->rank, MOST_RANKS);
    for (int axis = 0; axis < rank; axis++)
        count *= UG_MAX(array->axes[axis].last - array->axes[axis].first + 1, 0);
    for (uint64_t i = 0; i < count; i++) {
        ptrdiff_t place = 0, rest = (ptrdiff_t)i;
        for (int axis = 0; axis < rank; axis++) {
            ptrdiff_t extent = array->axes[axis].last - array->axes[axis].first + 1;
            place += rest % extent * array->axes[axis].stride;
            rest /= extent;
        }
        visit(call, type, array->start + place * (array->span ? array->span : (ptrdiff_t)size),
              size);
    }
}
