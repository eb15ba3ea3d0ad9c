#include "reference/guest/centres.h"

#include "reference/guest/arithmetic.h"
#include "reference/guest/shadow.h"

struct ug_centre {
    uint64_t key, bits; /* the shadow has their tag, so that the collector finds it */
    enum ug_type type;
    int operand;
    double bound;
    uint64_t turns; /* since it was last taken */
};

static UG_LIST(struct ug_centre *) centres;

void ug_find_centre(struct ug_host_statement *statement)
{
    UG_EACH (tap, ug_guest.brief.taps)
        if (tap->kind == UG_TAP_MEETING && tap->bracket.step == statement->key &&
            !statement->centre) {
            struct ug_centre centre = {statement->key, 0, statement->op.from, tap->bracket.centre};
            statement->centre = *UG_PUSH(&ug_guest.arena, centres,
                                         ug_copy(&ug_guest.arena, &centre, sizeof centre));
        }
}

void ug_keep_centre(const struct ug_host_statement *statement, const struct ug_cell x[2],
                    struct ug_cell result)
{
    struct ug_centre *centre = statement->centre;
    ug_shadow_store(&centre->bits, ug_types[centre->type].size, x[centre->operand]);
    centre->bits = x[centre->operand].bits;
    centre->bound = ug_value_of(centre->type, result.bits);
    centre->turns++;
}

bool ug_take_centre(struct ug_host_statement *statement, const struct ug_bracket *bracket,
                    struct ug_cell x[2])
{
    enum ug_type type = statement->op.from;
    struct ug_cell *bound = &x[bracket->bound];
    UG_EACH (each, centres) {
        struct ug_centre *centre = *each;
        if (centre->key != bracket->step)
            continue;
        bool is_its = centre->turns == 1 || ug_nearest_bits(type, centre->bound) == bound->bits;
        centre->turns = 0;
        *bound = ug_shadow_value(&centre->bits, centre->type);
        if (centre->type != type && ug_guest.is_wide)
            *bound = ug_step_to(statement, type, centre->type, *bound);
        else
            bound->bits = ug_nearest_bits(type, ug_value_of(centre->type, bound->bits));
        return is_its;
    }
    return false;
}
