#include "reference/number/spellings.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "reference/number/fpop.h"

enum { MAX_FOLDED_TOGETHER = 24 };

struct ug_spelling {
    const char *text; /* without its suffix */
    struct ug_place place;
    double value;
    float single;
    bool is_single, is_integer;
    int digits;
};

struct ug_spellings {
    struct ug_arena *arena;
    int precision;
    UG_LIST(struct ug_spelling) list;
};

/* Zeros at the end count after a decimal point: 4.188790 has seven digits, and 1000 has one. */
static int significant_digits(const char *text)
{
    if (text[0] == '0' && (text[1] | 0x20) == 'x')
        return UG_NO_SOURCE_DIGITS;
    int digits = 0, zeros = 0;
    const char *point = strchr(text, '.');
    for (; isdigit((unsigned char)*text) || *text == '.'; text++) {
        if (*text == '0' && (!digits || !point || text < point)) {
            zeros += digits > 0;
        } else if (*text != '.') {
            digits += zeros + 1;
            zeros = 0;
        }
    }
    return digits;
}

static void add_spelling(struct ug_spellings *known, const struct ug_literal *literal)
{
    const char *written = literal->text;
    struct ug_arena *arena = known->arena;
    char *text = ug_strdup(arena, written + strspn(written, "+- ")), *end = text;
    for (const char *at = text; *at; at++)
        if (*at != '\'')
            *end++ = *at;
    *end = '\0';
    bool is_hex = text[0] == '0' && (text[1] | 0x20) == 'x';
    struct ug_spelling spelling = {text, literal->place, strtod(text, &end), strtof(text, NULL)};
    if (literal->folded != 0)
        spelling.single = (float)(spelling.value = literal->folded);
    spelling.is_single = (*end | 0x20) == 'f';
    bool is_number = end > text && isfinite(spelling.value) && strspn(end, "fFlLuU") == strlen(end);
    *end = '\0';
    spelling.is_integer = !strpbrk(text, is_hex ? "pP" : ".eE");
    spelling.digits = significant_digits(text);
    if (is_number && !(spelling.is_integer && text[0] == '0'))
        UG_PUSH(arena, known->list, spelling);
}

struct ug_spellings *ug_read_spellings(struct ug_arena *arena, const struct ug_literal *literals,
                                       size_t count, int precision)
{
    struct ug_spellings *known = UG_NEW(arena, struct ug_spellings, 1);
    *known = (struct ug_spellings){arena, UG_MAX(precision, 64)};
    for (size_t k = 0; k < count; k++)
        add_spelling(known, &literals[k]);
    return known;
}

static bool same_line(struct ug_place a, struct ug_place b)
{
    return a.file && ug_same_place(a, b);
}

/* Several texts may round to the same bits. The likeliest is on the line that uses it, then has the
 * operation's type, then is the shortest. */
static const struct ug_spelling *likeliest(const struct ug_spellings *known, enum ug_type type,
                                           double value, struct ug_place use)
{
    const struct ug_spelling *best = NULL;
    int best_score = 0;
    UG_EACH (each, known->list) {
        bool is_own = each->is_single == (type == UG_FLOAT);
        double rounded = each->is_single ? each->single : each->value;
        if (ug_value_of(type, ug_nearest_bits(type, rounded)) != value)
            continue;
        int score = 10000 + 4000 * same_line(each->place, use) + 1000 * is_own +
                    500 * !each->is_integer - UG_MIN(each->digits, 400);
        if (score > best_score) {
            best = each;
            best_score = score;
        }
    }
    return best;
}

const char *ug_hexadecimal(struct ug_arena *arena, mpfr_srcptr x)
{
    size_t size = (size_t)mpfr_snprintf(NULL, 0, "%Ra", x) + 1;
    char *text = ug_alloc(arena, size);
    mpfr_snprintf(text, size, "%Ra", x);
    return text + (text[0] == '-');
}

static bool unfold_pair(const struct ug_spellings *known, const struct ug_spelling *a,
                        const struct ug_spelling *b, struct ug_constant *constant)
{
    static const int operations[] = {UG_FN_DIV, UG_FN_MUL, UG_FN_SUB, UG_FN_ADD};
    double value = ug_value_of(constant->type, constant->bits);
    for (size_t i = 0; i < UG_COUNT(operations); i++) {
        double x[3] = {a->is_single ? a->single : a->value, b->is_single ? b->single : b->value};
        double folded = fabs(ug_function_double(operations[i], x));
        if (ug_value_of(constant->type, ug_nearest_bits(constant->type, folded)) != value)
            continue;
        mpfr_t left, right, result;
        mpfr_inits2(known->precision, left, right, result, NULL);
        mpfr_set_str(left, a->text, 0, MPFR_RNDN);
        mpfr_set_str(right, b->text, 0, MPFR_RNDN);
        ug_function_exact(operations[i], result, (mpfr_srcptr[3]){left, right});
        constant->text = ug_hexadecimal(known->arena, result);
        constant->place = a->place;
        mpfr_clears(left, right, result, NULL);
        return true;
    }
    return false;
}

/* The compiler still folds "1.0f / 3" in a constant expression: try the pairs on each line. */
static bool unfold(const struct ug_spellings *known, struct ug_constant *constant)
{
    const struct ug_spelling *all = known->list.items;
    size_t count = known->list.count;
    for (size_t i = 0; i < count; i++)
        for (size_t k = i + 1; k < UG_MIN(count, i + MAX_FOLDED_TOGETHER); k++) {
            if (!same_line(all[i].place, all[k].place))
                break;
            if (unfold_pair(known, &all[i], &all[k], constant))
                return true;
        }
    return false;
}

/* A chance match with so few digits is under one in a hundred for float. */
static bool read_as_short_decimal(const struct ug_spellings *known, struct ug_constant *constant)
{
    int digits = constant->type == UG_DOUBLE ? 12 : constant->type == UG_FLOAT ? 4 : 1;
    char *text =
        ug_format(known->arena, "%.*g", digits, ug_value_of(constant->type, constant->bits));
    if (ug_nearest_bits(constant->type, strtod(text, NULL)) != constant->bits)
        return false;
    constant->text = text;
    constant->digits = significant_digits(text);
    return true;
}

struct ug_constant ug_identify(const struct ug_spellings *known, enum ug_type type, uint64_t bits,
                               struct ug_place use)
{
    double value = ug_value_of(type, bits);
    struct ug_constant constant = {type, bits, .place = use, .digits = UG_NO_SOURCE_DIGITS};
    const struct ug_spelling *spelling = likeliest(known, type, value, constant.place);
    if (spelling) {
        constant.text = spelling->text;
        constant.digits = spelling->digits;
        constant.place = spelling->place.file ? spelling->place : constant.place;
    } else if (!read_as_short_decimal(known, &constant) &&
               (type < UG_FLOAT || !unfold(known, &constant))) {
        constant.text = ug_format(known->arena, "%a", value);
    }
    return constant;
}
