/* reference/ptx/print.h: decoded code as text, for developers. */
#pragma once
#include <stdio.h>

#include "reference/ptx/program.h"

/* An instruction a line: results = operation.mode.type.from.flags sources @line. */
void ug_print_body(FILE *out, const struct ug_program *program, const struct ug_function *function,
                   const struct ug_body *body);
