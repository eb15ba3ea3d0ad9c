/* reference/guest/parsing.c: the floats that a program reads from text.
 *
 * An input is its bits. But where one side reads floats and the other doubles, the two would start
 * from different inputs; so there a float is given the double of its shortest text. */
#include <float.h>
#include <stdlib.h>

#include "reference/guest/accesses.h"
#include "reference/guest/arithmetic.h"
#include "reference/guest/filler.h"
#include "reference/guest/fortran.h"
#include "reference/guest/shadow.h"

static struct ug_cell parsed(const struct ug_host_call *call, uint8_t type, uint64_t bits)
{
    ug_guest.account.parsed_floats |= type == UG_HOOK_FLOAT;
    ug_guest.account.parsed_doubles |= type > UG_HOOK_FLOAT && type <= UG_HOOK_QUAD;
    if (!ug_guest.is_wide || !ug_guest.brief.widens_parsed || type != UG_HOOK_FLOAT)
        return (struct ug_cell){bits};
    char text[32];
    snprintf(text, sizeof text, "%.*g", FLT_DIG, ug_float_of(bits));
    /* Otherwise the text had digits that the float has lost. */
    if (ug_float_bits(strtof(text, NULL)) != bits)
        return (struct ug_cell){bits, UG_TAG_LOST};
    return ug_step_to(call->statement, UG_FLOAT, UG_DOUBLE,
                      (struct ug_cell){ug_double_bits(strtod(text, NULL))});
}

static void parse_into(const struct ug_host_call *call, uint8_t type, char *at, uint64_t size)
{
    for (char *end = at + size; at < end; at += ug_size_of_hook(type)) {
        if (!ug_host_touches(call->site, at, ug_size_of_hook(type), true))
            return;
        ug_shadow_store(at, ug_size_of_hook(type),
                        parsed(call, type, ug_shadow_value(at, type).bits));
        ug_vouch_for_all(at, ug_size_of_hook(type));
    }
}

static void after_conversion(const struct ug_host_call *call)
{
    ug_put_cell(call->result, parsed(call, call->result->type, call->result->bits));
}

/* The variant is the argument with the format. */
static void after_scanf(const struct ug_host_call *call)
{
    uint32_t k = call->variant,
             end = UG_MIN(call->count, k + 1 + UG_MAX((int32_t)call->result->bits, 0));
    for (const char *at = ug_pointer_in(&call->x[k++]); k < end && (at = strchr(at, '%')) && at[1];
         at++) {
        bool is_stored = at[1] != '*' && at[1] != '%';
        at += 1 + strspn(at + 1, "*0123456789hlLqjzt");
        uint8_t type = at[-1] == 'L'   ? UG_HOOK_LONG_DOUBLE
                       : at[-1] == 'l' ? UG_HOOK_DOUBLE
                                       : UG_HOOK_FLOAT;
        if (!*at)
            break;
        if (is_stored && strchr("aAeEfFgG", *at))
            parse_into(call, type, ug_pointer_in(&call->x[k]), 1);
        else if (is_stored)
            ug_vouch_for_all(ug_pointer_in(&call->x[k]), 1);
        k += is_stored;
    }
}

/* The variant is the type. */
static void after_extraction(const struct ug_host_call *call)
{
    parse_into(call, call->variant, ug_pointer_in(&call->x[1]), 1);
}

static void after_fortran_read(const struct ug_host_call *call)
{
    ug_each_fortran_item(call, parse_into);
}

const struct ug_known_call ug_parsing_calls[] = {
    {"atof strtof strtod strtold", NULL, after_conversion, 0, 1},
    {"scanf __isoc99_scanf __isoc23_scanf", NULL, after_scanf, 0, 1},
    {"fscanf sscanf __isoc99_fscanf __isoc99_sscanf __isoc23_fscanf __isoc23_sscanf", NULL,
     after_scanf, 1, 2},
    {"_ZNSi10_M_extractIfE* _ZNSirsERf", NULL, after_extraction, UG_HOOK_FLOAT, 2},
    {"_ZNSi10_M_extractIdE* _ZNSirsERd", NULL, after_extraction, UG_HOOK_DOUBLE, 2},
    {"_gfortran_transfer_real _gfortran_transfer_integer _gfortran_transfer_complex "
     "_gfortran_transfer_array",
     NULL, after_fortran_read, 0, 3},
    {0},
};
