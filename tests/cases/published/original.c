#include "../../../cases/flash/original/flash.h"

struct figures {
    struct energy ideal, residual;
    struct phase phase;
};

void look_up(const struct fluid *fluid, int pair, double first, double T, struct figures *figures)
{
    struct state found = flash(fluid, pair, first, T);
    struct isotherm line;
    set_isotherm(&line, fluid, T);
    figures->ideal = line.ideal;
    figures->residual = residual_energy(&line, found.rho / fluid->rho_c);
    figures->phase = phase_at(&line, found.rho);
    figures->phase.p = found.p;
}
