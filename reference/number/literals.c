#include "reference/number/literals.h"

#include <pthread.h>

#include "base/dictionary.h"
#include "reference/number/spellings.h"

struct ug_literals {
    pthread_mutex_t lock;
    struct ug_spellings *spellings;
    UG_LIST(struct ug_known_literal) known; /* in the order of the run's constants */
    struct ug_dictionary numbers;           /* in `known`, from 1 */
    float sizes[UINT16_MAX + 1];
};

void ug_literals_open(struct ug_numbers *n)
{
    if (n->lead == n) {
        n->literals = UG_NEW(&n->run->arena, struct ug_literals, 1);
        pthread_mutex_init(&n->literals->lock, NULL);
    }
    n->literals = n->lead->literals;
    n->literal_uses.sizes = n->literals->sizes;
}

void ug_literals_mark(struct ug_numbers *n)
{
    UG_EACH (literal, n->literals->known)
        ug_pool_mark(&n->pool, (ug_tag[]){literal->exact, literal->used}, 2);
}

static ug_tag make_entry(struct ug_numbers *n, const struct ug_constant *constant,
                         const struct ug_constant *meaning, bool rounded)
{
    __mpfr_struct x = ug_scratch(n, 0), change = ug_scratch(n, 1);
    double narrow = ug_value_of(constant->type, constant->bits);
    mpfr_set_str(&x, meaning->text, 0, MPFR_RNDN);
    if (meaning->reciprocal)
        mpfr_ui_div(&x, 1, &x, MPFR_RNDN);
    if (meaning->nudge != 0) {
        mpfr_mul_d(&change, &x, meaning->nudge, MPFR_RNDN);
        mpfr_add(&x, &x, &change, MPFR_RNDN);
    }
    size_t index = n->literals->known.count;
    struct ug_node node = {.kind = UG_NODE_LITERAL, .type = constant->type, .operands = {index}};
    if (rounded) {
        mpfr_d_sub(&change, narrow, &x, MPFR_RNDN);
        node.error = (float)(mpfr_get_d(&change, MPFR_RNDN) / ug_ulp(constant->type, narrow));
        mpfr_set_d(&x, narrow, MPFR_RNDN);
    }
    struct ug_wide number;
    ug_tag tag = ug_begin_number(n, &number);
    n->arith.digits->from_mpfr(n, &number, &x);
    node.value = number.value;
    for (size_t site = 1; n->tape.nodes && site < n->program->sites.count; site++)
        if (ug_same_place(n->program->sites.items[site], constant->place))
            node.site = site;
    number.history = (struct ug_history){ug_tape_add(&n->tape, node),
                                         index < UINT16_MAX ? index + 1 : 0, UG_FROM_LITERALS};
    return ug_keep(n, tag, &number, narrow);
}

static void learn(struct ug_numbers *n, enum ug_type type, uint64_t bits, uint32_t site)
{
    struct ug_literals *literals = n->literals;
    struct ug_run *run = n->lead->run;
    if (!literals->spellings)
        literals->spellings = ug_read_spellings(&run->arena, n->program->spellings.items,
                                                n->program->spellings.count, n->precision);
    const struct ug_constant *constant =
        UG_PUSH(&run->arena, run->constants,
                ug_identify(literals->spellings, type, bits, n->program->sites.items[site]));
    const struct ug_constant *meaning = constant;
    UG_EACH (substitute, n->options->substitutes)
        if (substitute->type == type && substitute->bits == bits && n->arith.keeps_history)
            meaning = substitute;
    struct ug_known_literal known = {bits, type, .exact = make_entry(n, constant, meaning, false)};
    bool rounds = n->arith.rounds_literals && !n->options->exact_literals;
    known.used = rounds ? make_entry(n, constant, meaning, true) : known.exact;
    UG_PUSH(&run->arena, literals->known, known);
    if (literals->known.count <= UINT16_MAX)
        literals->sizes[literals->known.count] = (float)ug_value_of(type, bits);
}

struct ug_known_literal ug_learn_literal(struct ug_numbers *n, enum ug_type type, uint64_t bits,
                                         uint32_t site)
{
    struct ug_literals *literals = n->literals;
    uint64_t key[] = {bits, type};
    pthread_mutex_lock(&literals->lock);
    uint32_t *number = ug_dictionary_at(&n->lead->run->arena, &literals->numbers, key, sizeof key);
    if (!*number) {
        learn(n, type, bits, site);
        *number = (uint32_t)literals->known.count;
    }
    struct ug_known_literal known = literals->known.items[*number - 1];
    known.users = n->lead->run->constants.items[*number - 1].users |= n->user;
    pthread_mutex_unlock(&literals->lock);
    return known;
}

void ug_note_derived(struct ug_numbers *n, const struct ug_fpop *op, const struct ug_wide *result,
                     double narrow)
{
    __mpfr_struct x = ug_scratch(n, 0);
    n->arith.digits->to_mpfr(n, &x, result);
    if (mpfr_regular_p(&x))
        n->derived[op->id] = (struct ug_constant){op->type,
                                                  ug_nearest_bits(op->type, fabs(narrow)),
                                                  ug_hexadecimal(&n->run->arena, &x),
                                                  n->program->sites.items[op->site],
                                                  UG_NO_SOURCE_DIGITS,
                                                  .computed = true};
}
