/* reference/number/noise.c: moves results at random, by about what rounding could. Random rounding
 * would not do: a short expression has so few outcomes that every run can miss the GPU's. */
#include "reference/number/pool.h"

double ug_noise(struct ug_wide *wide, const struct ug_insn *insn, double value, bool is_exact,
                const struct ug_number x[3])
{
    bool is_function = insn->op == UG_OP_FLOAT;
    if (!isfinite(value) || (is_function && insn->mode >= UG_FN_NEG && insn->mode < UG_FN_RSQRT))
        return 0;
    double spacing = ug_ulp(insn->type, value),
           epsilon = 2.0 / (double)(1ULL << ug_types[insn->type].precision), reach = 0;
    if (!is_exact || ug_value_of(insn->type, ug_nearest_bits(insn->type, value)) != value)
        reach = fmax(fabs(value) * epsilon, spacing) * (insn->flags & UG_TENSOR ? 4 : 1);
    if (is_function && (insn->mode >= UG_FN_RSQRT || (insn->flags & UG_APPROX)))
        reach += ug_function_slack(insn->mode, insn->flags & UG_APPROX, insn->type,
                                   (double[]){x[0].value, x[1].value, x[2].value}, value);
    if ((insn->flags & UG_FTZ) && fabs(value) < spacing / epsilon)
        reach += fabs(value);
    /* Only an absolute error can change the sign. */
    double noise = reach * ug_draw_noise(wide->noise++);
    bool may_cross = (insn->flags & UG_APPROX) && insn->mode >= UG_FN_SIN;
    return !may_cross && noise * copysign(1, value) < -fabs(value) ? -value : noise;
}
