#include "harness/case/literal.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "harness/case/text.h"

long double ug_number_value(enum ug_type type, union ug_number number)
{
    return ug_is_float(type) ? number.real : ug_bits_value(type, number.bits);
}

static const char *parse_real(const char *text, enum ug_type *type, union ug_number *value)
{
    char *end;
    *type = UG_DOUBLE;
    value->real = strtod_l(text, &end, ug_c_locale());
    if (*end == 'f' || *end == 'F') {
        *type = UG_FLOAT;
        value->real = strtof_l(text, NULL, ug_c_locale());
        end++;
    }
    return end > text && isfinite(value->real) ? end : NULL;
}

static const char *parse_integer(const char *text, enum ug_type *type, union ug_number *value)
{
    char *end;
    errno = 0;
    value->bits = strtoull(text, &end, 0);
    size_t suffix = strspn(end, "uUlL");
    bool is_unsigned = memchr(end, 'u', suffix) || memchr(end, 'U', suffix);
    bool is_long = suffix > (size_t)is_unsigned, may_be_unsigned = is_unsigned || text[0] == '0';
    if (!is_long && !is_unsigned && value->bits <= INT32_MAX)
        *type = UG_INT32;
    else if (!is_long && may_be_unsigned && value->bits <= UINT32_MAX)
        *type = UG_UINT32;
    else
        *type = !is_unsigned && value->bits <= INT64_MAX ? UG_INT64 : UG_UINT64;
    return errno == 0 && suffix <= 2 + (size_t)is_unsigned ? end + suffix : NULL;
}

const char *ug_literal_parse(const char *text, enum ug_type *type, union ug_number *value)
{
    if (!isdigit((unsigned char)text[text[0] == '.']))
        return NULL;
    bool hex = text[0] == '0' && tolower((unsigned char)text[1]) == 'x';
    char next = text[strspn(text, hex ? "0123456789abcdefABCDEFxX" : "0123456789")];
    bool is_real = next == '.' || tolower((unsigned char)next) == (hex ? 'p' : 'e');
    const char *end = (is_real ? parse_real : parse_integer)(text, type, value);
    return end && !isalnum((unsigned char)*end) && *end != '_' && *end != '.' ? end : NULL;
}

const char *ug_literal_spell(struct ug_arena *arena, enum ug_type type, long double value)
{
    if (!ug_is_float(type))
        return ug_format(arena, "%.0Lf%s", value,
                         fabsl(value) <= INT32_MAX && type == UG_INT64 ? "L" : "");
    locale_t callers = uselocale(ug_c_locale());
    const char *text;
    for (int digits = 1;; digits++) {
        text = ug_format(arena, "%.*Lg", digits, value);
        if ((type == UG_DOUBLE ? strtod(text, NULL) : strtof(text, NULL)) == value || isnan(value))
            break;
    }
    uselocale(callers);
    return ug_format(arena, "%s%s%s", text, strpbrk(text, ".en") ? "" : ".0",
                     type == UG_DOUBLE ? "" : "f");
}
