/* gpu/mark/literals.h: keeps the compiler from doing the user's arithmetic in its own precision. */
#pragma once
#include "gpu/mark/marker.h"

void ug_hide_literals(struct ug_marker *marker);
