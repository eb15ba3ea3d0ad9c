/* tests/thresholds/scaled.h: thresholds that scripts/thresholds.py changes at run time. */
#pragma once

/* The factor of a threshold, from the list in $ULPGATE_FACTORS. The first time, its number is added
 * to the file $ULPGATE_CONSULTED. */
double threshold_factor(int number);

#define SCALED(number, value) ((__typeof__(value))(threshold_factor(number) * (value)))
