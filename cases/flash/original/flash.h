/* The flash: the stable state of a fluid from two of its properties. */
#pragma once
#include "helmholtz.h"

enum { WATER, CO2 };

const struct fluid *fluid_numbered(int number);
/* `first` and `second` are in the order of the pair's name. */
struct state flash(const struct fluid *fluid, int pair, double first, double second);
