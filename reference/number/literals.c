/* reference/number/literals.c: from a constant's bits back to what the user wrote. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "reference/number/pool.h"

enum { NO_SOURCE_DIGITS = 40, MAX_FOLDED_TOGETHER = 24 };

struct spelling {
    const char *text; /* without its suffix */
    struct ug_place place;
    double value;
    float single;
    bool is_single, is_integer;
    int digits;
};

struct ug_spellings {
    UG_LIST(struct spelling) list;
};

static int significant_digits(const char *text)
{
    if (text[0] == '0' && (text[1] | 0x20) == 'x')
        return NO_SOURCE_DIGITS;
    int digits = 0, zeros = 0;
    for (; isdigit((unsigned char)*text) || *text == '.'; text++) {
        if (*text == '0') {
            zeros += digits > 0;
        } else if (*text != '.') {
            digits += zeros + 1;
            zeros = 0;
        }
    }
    return digits;
}

static void add_spelling(struct ug_wide *wide, const char *written, struct ug_place place)
{
    struct ug_arena *arena = &wide->run->arena;
    char *text = ug_strdup(arena, written + strspn(written, "+- ")), *end = text;
    for (const char *at = text; *at; at++)
        if (*at != '\'')
            *end++ = *at;
    *end = '\0';
    bool is_hex = text[0] == '0' && (text[1] | 0x20) == 'x';
    struct spelling spelling = {text, place, strtod(text, &end), strtof(text, NULL)};
    spelling.is_single = (*end | 0x20) == 'f';
    bool is_number = end > text && isfinite(spelling.value) && strspn(end, "fFlLuU") == strlen(end);
    *end = '\0';
    spelling.is_integer = !strpbrk(text, is_hex ? "pP" : ".eE");
    spelling.digits = significant_digits(text);
    if (is_number && !(spelling.is_integer && text[0] == '0'))
        UG_PUSH(arena, wide->spellings->list, spelling);
}

static void read_spellings(struct ug_wide *wide)
{
    wide->spellings = UG_NEW(&wide->run->arena, struct ug_spellings, 1);
    UG_EACH (param, wide->job->params)
        if (ug_is_float(param->type) && param->text)
            add_spelling(wide, param->text, UG_NOWHERE);
    UG_EACH (literal, wide->program->analysis->literals)
        add_spelling(wide, literal->text, literal->place);
}

static bool same_line(struct ug_place a, struct ug_place b)
{
    return a.file && b.file && a.line == b.line && strcmp(a.file, b.file) == 0;
}

/* Several texts may round to the same bits. The likeliest is on the line that uses it, then has the
 * operation's type, then is the shortest. */
static const struct spelling *likeliest(const struct ug_wide *wide, enum ug_type type, double value,
                                        struct ug_place use)
{
    const struct spelling *best = NULL;
    int best_score = 0;
    UG_EACH (each, wide->spellings->list) {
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

static const char *hexadecimal(struct ug_arena *arena, mpfr_srcptr x)
{
    size_t size = (size_t)mpfr_snprintf(NULL, 0, "%Ra", x) + 1;
    char *text = ug_alloc(arena, size);
    mpfr_snprintf(text, size, "%Ra", x);
    return text + (text[0] == '-');
}

static bool unfold_pair(struct ug_wide *wide, const struct spelling *a, const struct spelling *b,
                        struct ug_constant *constant)
{
    static const int operations[] = {UG_FN_DIV, UG_FN_MUL, UG_FN_SUB, UG_FN_ADD};
    double value = ug_value_of(constant->type, constant->bits);
    for (size_t i = 0; i < UG_COUNT(operations); i++) {
        double x[3] = {a->is_single ? a->single : a->value, b->is_single ? b->single : b->value};
        double folded = fabs(ug_function_double(operations[i], x));
        if (ug_value_of(constant->type, ug_nearest_bits(constant->type, folded)) != value)
            continue;
        mpfr_t left, right, result;
        mpfr_inits2(wide->in_mpfr ? wide->precision : 64, left, right, result, NULL);
        mpfr_set_str(left, a->text, 0, MPFR_RNDN);
        mpfr_set_str(right, b->text, 0, MPFR_RNDN);
        ug_function_exact(operations[i], result, (mpfr_srcptr[3]){left, right});
        constant->text = hexadecimal(&wide->run->arena, result);
        constant->place = a->place;
        mpfr_clears(left, right, result, NULL);
        return true;
    }
    return false;
}

/* The compiler still folds "1.0f / 3" in a constant expression: try the pairs on each line. */
static bool unfold(struct ug_wide *wide, struct ug_constant *constant)
{
    const struct spelling *all = wide->spellings->list.items;
    size_t count = wide->spellings->list.count;
    for (size_t i = 0; i < count; i++)
        for (size_t k = i + 1; k < UG_MIN(count, i + MAX_FOLDED_TOGETHER); k++) {
            if (!same_line(all[i].place, all[k].place))
                break;
            if (unfold_pair(wide, &all[i], &all[k], constant))
                return true;
        }
    return false;
}

/* A chance match with so few digits is under one in a hundred for float. */
static bool read_as_short_decimal(struct ug_wide *wide, struct ug_constant *constant)
{
    int digits = constant->type == UG_DOUBLE ? 12 : constant->type == UG_FLOAT ? 4 : 1;
    char *text =
        ug_format(&wide->run->arena, "%.*g", digits, ug_value_of(constant->type, constant->bits));
    if (ug_nearest_bits(constant->type, strtod(text, NULL)) != constant->bits)
        return false;
    constant->text = text;
    constant->digits = significant_digits(text);
    return true;
}

static struct ug_constant identify(struct ug_wide *wide, enum ug_type type, uint64_t bits,
                                   uint32_t site)
{
    double value = ug_value_of(type, bits);
    struct ug_constant constant = {type, bits, .place = wide->program->sites.items[site],
                                   .digits = NO_SOURCE_DIGITS};
    if (!wide->spellings)
        read_spellings(wide);
    const struct spelling *spelling = likeliest(wide, type, value, constant.place);
    if (spelling) {
        constant.text = spelling->text;
        constant.digits = spelling->digits;
        constant.place = spelling->place.file ? spelling->place : constant.place;
    } else if (!read_as_short_decimal(wide, &constant) &&
               (type < UG_FLOAT || !unfold(wide, &constant))) {
        constant.text = ug_format(&wide->run->arena, "%a", value);
    }
    return constant;
}

static ug_tag make_entry(struct ug_wide *wide, const struct ug_constant *constant,
                         const struct ug_constant *meaning, bool rounded)
{
    struct ug_number number;
    ug_tag tag = ug_begin_number(wide, &number);
    MPFR_DECL_INIT(in_double, 53);
    mpfr_ptr x = wide->in_mpfr ? &number.exact : in_double;
    double narrow = ug_value_of(constant->type, constant->bits);
    mpfr_set_str(x, meaning->text, 0, MPFR_RNDN);
    if (meaning->reciprocal)
        mpfr_ui_div(x, 1, x, MPFR_RNDN);
    if (meaning->nudge != 0) {
        __mpfr_struct change = ug_scratch(wide, 0);
        mpfr_mul_d(&change, x, meaning->nudge, MPFR_RNDN);
        mpfr_add(x, x, &change, MPFR_RNDN);
    }
    size_t index = wide->lead->literals.count;
    struct ug_node node = {.kind = UG_NODE_LITERAL, .type = constant->type, .operands = {index}};
    if (rounded) {
        mpfr_d_sub(in_double, narrow, x, MPFR_RNDN);
        node.error = (float)(mpfr_get_d(in_double, MPFR_RNDN) / ug_ulp(constant->type, narrow));
        mpfr_set_d(x, narrow, MPFR_RNDN);
    }
    node.value = number.value = mpfr_get_d(x, MPFR_RNDN);
    for (size_t site = 0; wide->recording && site < wide->program->sites.count; site++)
        node.site = same_line(wide->program->sites.items[site], constant->place) ? site : node.site;
    number.history = (struct ug_history){ug_add_node(wide, node),
                                         index < UINT16_MAX ? index + 1 : 0, UG_FROM_LITERALS};
    return ug_keep(wide, tag, &number, constant->type, constant->bits).tag;
}

static struct ug_known_literal learn(struct ug_wide *wide, struct ug_wide *maker, enum ug_type type,
                                     uint64_t bits, uint32_t site)
{
    struct ug_arena *arena = &wide->run->arena;
    uint64_t key[] = {bits, type};
    uint32_t *number = ug_dictionary_at(arena, &wide->literal_numbers, key, sizeof key);
    if (*number)
        return wide->literals.items[*number - 1];
    const struct ug_constant *constant =
        UG_PUSH(arena, wide->run->constants, identify(wide, type, bits, site));
    const struct ug_constant *meaning = constant;
    UG_EACH (substitute, wide->options->substitutes)
        if (substitute->type == type && substitute->bits == bits && wide->in_mpfr)
            meaning = substitute;
    struct ug_known_literal known = {bits, type, make_entry(maker, constant, meaning, false)};
    bool rounds = wide->options->system == UG_SYSTEM_MPFR &&
                  wide->options->model != UG_MODEL_EXACT && !wide->options->exact_literals;
    known.used = rounds ? make_entry(maker, constant, meaning, true) : known.exact;
    UG_PUSH(arena, wide->literals, known);
    *number = (uint32_t)wide->literals.count;
    if (*number <= UINT16_MAX)
        wide->literal_sizes[*number] = (float)ug_value_of(type, bits);
    return known;
}

struct ug_known_literal ug_learn_literal(struct ug_wide *wide, enum ug_type type, uint64_t bits,
                                         uint32_t site)
{
    if (wide->lock)
        pthread_mutex_lock(wide->lock);
    struct ug_known_literal known = learn(wide->lead, wide, type, bits, site);
    if (wide->lock)
        pthread_mutex_unlock(wide->lock);
    return known;
}

void ug_note_derived(struct ug_wide *wide, const struct ug_insn *insn, uint32_t site,
                     const struct ug_number *number, uint64_t bits)
{
    if (!mpfr_regular_p(&number->exact))
        return;
    uint64_t magnitude = ug_nearest_bits(insn->type, fabs(ug_value_of(insn->type, bits)));
    wide->derived[insn->id] = (struct ug_constant){insn->type,
                                                   magnitude,
                                                   hexadecimal(&wide->run->arena, &number->exact),
                                                   wide->program->sites.items[site],
                                                   NO_SOURCE_DIGITS,
                                                   .computed = true};
}
