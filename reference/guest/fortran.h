/* reference/guest/fortran.h: the items of a Fortran READ or WRITE, as libgfortran is given them. */
#pragma once
#include "reference/guest/call.h"

/* Visits each run of adjacent numbers in the call of a _gfortran_transfer function. */
void ug_each_fortran_item(const struct ug_host_call *call,
                          void (*visit)(const struct ug_host_call *call, uint8_t type, char *at,
                                        uint64_t size));
