/* gpu/mark/refusals.c: what cannot be lifted, and the way round each.
 *
 * A function that holds such a thing is replaced by one that stops the run, so it matters only if
 * the case calls it. */
#include <string.h>

#include "gpu/mark/passes.h"

#define OTHERWISE "; or set `lift: false` to compare by budget alone"

static const struct refusal {
    const char *sign; /* a token, a prefix that ends in `_`, or a part of the compiler's message */
    const char *what, *way_round;
} by_name[] =
    {
        {"_Complex", "C's complex types", "use std::complex, or a struct of two reals"},
        {"__complex__", "C's complex types", "use std::complex, or a struct of two reals"},
        {"1.0iF", "C's complex types", "use std::complex, or a struct of two reals"},
        {"device_vector", "Thrust's vectors",
         "launch the kernel from `run`, on the case's buffers"},
        {"host_vector", "Thrust's vectors", "launch the kernel from `run`, on the case's buffers"},
        {"_mm_", "SSE intrinsics", "name the scalar version of the function in `run`"},
        {"_mm256_", "AVX intrinsics", "name the scalar version of the function in `run`"},
        {"_mm512_", "AVX intrinsics", "name the scalar version of the function in `run`"},
        {"__float128", "__float128", "use double, which the reference raises further"},
        {"_Float128", "_Float128", "use double, which the reference raises further"},
        {"dynamic_cast", "dynamic_cast", "use static_cast"},
        {"_Generic", "_Generic", "call the function for the type by its own name"},
},
  by_message[] = {
      {"out-of-order initializers", "designated initialisers out of order",
       "list the members in the order of their declaration"},
      {"bypasses initialization", "a jump past an initialised variable",
       "declare the variable before the jump, or put braces round its use"},
      {"__ulp_arithmetic_on_rows", "pointer arithmetic on the rows of a variable-length array",
       "use subscripts"},
      {"\"void *\"", "this implicit conversion from `void *`", "add a cast"},
      {"is undefined in device code", "this static member or library variable",
       "make it a plain global of yours, or pass it as an argument"},
      {"is undefined", "a call to a function that has no declaration",
       "include its header, or add -include HEADER to `flags`"},
      {"dynamic initialization", "this static variable's initialiser",
       "declare the variable on its own, with its type spelt out, or make it a local"},
      {"__ulp_launch", "this launch, whose arguments have copy constructors,",
       "spell out the kernel's template arguments and its default arguments"},
      {"redeclaration", "a name that two of the files define", "give each header an include guard"},
};

static const char *explain(struct ug_arena *arena, const struct refusal *refusal, int line)
{
    return ug_format(arena, "%s (line %d) cannot be lifted: %s" OTHERWISE, refusal->what, line,
                     refusal->way_round);
}

const char *ug_explain_refusal(struct ug_arena *arena, const struct ug_diagnostic *error)
{
    for (size_t k = 0; k < UG_COUNT(by_message); k++)
        if (strstr(error->message, by_message[k].sign))
            return ug_format(arena, "%s (nvcc says: %s)",
                             explain(arena, &by_message[k], error->place.line),
                             ug_describe(arena, error));
    return ug_format(arena,
                     "line %d cannot be lifted, because nvcc does not take it as device code (%s): "
                     "move it out of the functions that `run` calls" OTHERWISE,
                     error->place.line, ug_describe(arena, error));
}

static bool is_sign(const struct ug_tokens *tokens, int at, const char *sign)
{
    if (ug_ends_with(sign, "_vector") && !ug_is(tokens, at + 1, "<"))
        return false;
    return ug_ends_with(sign, "_") ? ug_starts_with(ug_spelling(tokens, at), sign)
                                   : ug_is(tokens, at, sign);
}

const char *ug_refusal_of(const struct ug_marker *marker, const struct ug_declaration *function,
                          int *where)
{
    const struct ug_tokens *tokens = marker->tokens;
    const struct ug_repair *repair =
        ug_repair_for(marker, UG_REFUSE_FUNCTION, function->first, function->last);
    for (*where = function->start; *where <= function->last; ++*where) {
        int line = ug_token(tokens, *where)->line;
        for (size_t k = 0; k < UG_COUNT(by_name); k++)
            if (is_sign(tokens, *where, by_name[k].sign))
                return explain(marker->arena, &by_name[k], line);
        if (repair && line >= repair->place.line)
            break;
    }
    return repair ? repair->text : NULL;
}
