/* reference/ptx/mangling.h: what the names in PTX stand for. */
#pragma once
#include "base/arena.h"
#include "reference/ptx/lex.h"

/* The last name in a mangled one: "step" for "_ZN4heat4stepEPf". */
const char *ug_source_name(struct ug_arena *arena, struct ug_lexeme mangled, bool is_variable);
/* Without the hashes that nvcc adds to private names, which differ from one compile to the next. */
const char *ug_plain_name(struct ug_arena *arena, struct ug_lexeme mangled);
