/* gpu/mark/library.c: library functions become named calls, so that the executor supplies them. */
#include <string.h>

#include "gpu/mark/passes.h"

/* Each also with the suffix `f` or `l`. */
static const char math_functions[] =
    "exp exp2 exp10 expm1 log log2 log10 log1p logb ilogb pow sqrt rsqrt cbrt rcbrt hypot rhypot "
    "sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh sincos sinpi cospi sincospi "
    "erf erfc erfinv erfcinv erfcx normcdf normcdfinv lgamma tgamma j0 j1 y0 y1 jn yn "
    "cyl_bessel_i0 cyl_bessel_i1 norm3d rnorm3d norm4d rnorm4d fmod remainder remquo "
    "ldexp frexp scalbn scalbln modf fabs fmin fmax fdim fma copysign nextafter "
    "floor ceil trunc round rint nearbyint lrint llrint lround llround";

static const char other_functions[] =
    "__expf __exp10f __logf __log2f __log10f __powf __sinf __cosf __tanf __sincosf __tanhf "
    "__fdividef fdividef __frsqrt_rn memcpy memset memmove cudaDeviceSynchronize";

/* Built-ins that nvcc itself understands in device code. Unrenamed, others become null calls. */
static const char native_builtins[] =
    "unreachable expect alloca constant_p addressof launder offsetof fpclassify signbit trap "
    "bit_cast mul_overflow add_overflow sub_overflow object_size dynamic_object_size LINE FILE "
    "FUNCTION COLUMN source_location choose_expr convertvector prefetch inf inff infl nan nanf "
    "nanl "
    "nans nansf nansl complex";
static const char *const native_families[] = {"va_",  "is",        "huge_val", "assume",
                                              "nv",   "operator_", "has_",     "types_",
                                              "ia32", "bswap",     "shuffle"};

bool ug_is_renamed(const char *name)
{
    char stem[32];
    size_t length = strlen(name);
    if (length < 2 || length > sizeof stem)
        return false;
    memcpy(stem, name, length - 1);
    stem[length - 1] = '\0';
    return ug_listed(name, math_functions) || ug_listed(name, other_functions) ||
           (strchr("fl", name[length - 1]) && ug_listed(stem, math_functions));
}

static void teach_renamed(struct ug_tokens *tokens)
{
    ug_teach(tokens, other_functions, UG_IS_RENAMED);
    char *rest = ug_strdup(tokens->arena, math_functions);
    for (const char *name; (name = strsep(&rest, " "));)
        ug_teach(tokens, ug_format(tokens->arena, "%s %sf %sl", name, name, name), UG_IS_RENAMED);
}

static bool is_native_builtin(const char *name)
{
    for (size_t k = 0; k < UG_COUNT(native_families); k++)
        if (ug_starts_with(name, native_families[k]))
            return true;
    return ug_listed(name, native_builtins);
}

static void rename_builtin(struct ug_marker *marker, int at, const char *name)
{
    struct ug_token *token = ug_token(marker->tokens, at);
    struct ug_word *declared = ug_word(marker->tokens, name);
    if (is_native_builtin(name) || (token->file->origin != UG_FROM_USER &&
                                    token->file->origin != UG_FROM_SYSTEM && !ug_is_renamed(name)))
        return;
    if (!(declared->facts & UG_BUILTIN_DECLARED))
        ug_putf(&marker->head,
                "extern \"C\" " UG_HOST_AND_DEVICE "__typeof__(__builtin_%s) " UG_RENAMED_BUILTIN
                "%s;",
                name, name);
    declared->facts |= UG_BUILTIN_DECLARED;
    ug_replace(marker->tokens, at, ug_format(marker->arena, "::" UG_RENAMED_BUILTIN "%s", name));
}

/* The toolkit's declarations must stop claiming that the compiler knows these functions. */
static void disown(struct ug_marker *marker, struct ug_item *item)
{
    struct ug_tokens *tokens = marker->tokens;
    const struct ug_declaration *function = &item->declaration;
    for (int at = function->start; at <= function->last; at++)
        if (ug_is(tokens, at, "device_builtin cudart_builtin"))
            ug_replace(tokens, at, "");
    if (ug_starts_with(function->scope, "std::") && !function->body) {
        ug_erase(tokens, function->first, function->last);
        item->is_gone = true;
    }
}

/* `std::cout << a << std::endl` still evaluates `a`, and prints nothing. */
static void silence_stream(struct ug_tokens *tokens, int at)
{
    for (int end = ug_skip_to(tokens, at, ";"), next = at; next < end; next++) {
        if (next != at && !ug_is(tokens, next, "endl flush"))
            continue;
        if (ug_is(tokens, next - 2, "std"))
            ug_erase(tokens, next - 2, next - 1);
        ug_replace(tokens, next, next == at ? "__ulp_sink()" : "0");
    }
}

/* libstdc++ builds complex<float> on C's complex types, which the device lacks. Without its
 * specialisations, the general template serves. */
static bool specialises_complex(const struct ug_tokens *tokens,
                                const struct ug_declaration *declaration)
{
    int start = declaration->start;
    if (declaration->origin != UG_FROM_SYSTEM || declaration->in_class ||
        !ug_ends_with(ug_token(tokens, start)->file->path, "/complex"))
        return false;
    int name = ug_find(tokens, start, UG_MIN(start + 3, declaration->last), "complex");
    int close = ug_angle_end(tokens, name + 1);
    return name && ug_is(tokens, name + 2, "float double long") &&
           ug_is(tokens, close + 1, "{ ; ::");
}

static void drop_complex_specialisations(struct ug_marker *marker)
{
    int dropped_from = marker->tokens->count + 1;
    for (size_t k = marker->items.count; k-- > 0;) {
        struct ug_item *item = &marker->items.items[k];
        if (specialises_complex(marker->tokens, &item->declaration)) {
            ug_erase(marker->tokens, item->declaration.first, item->declaration.last);
            dropped_from = item->declaration.first;
        }
        item->is_gone |= item->declaration.first >= dropped_from;
    }
}

/* Old C calls the library without including its headers, and gcc then uses its built-ins. */
static bool is_called_undeclared(const struct ug_marker *marker, int at)
{
    const struct ug_tokens *tokens = marker->tokens;
    return ug_in_body(marker, at) && ug_written_in_c(marker, at) && ug_is(tokens, at + 1, "(") &&
           !ug_is_member(tokens, at) && !ug_has_fact(tokens, at, UG_LIBRARY_FUNCTION) &&
           !ug_token(tokens, at)->word->value &&
           (ug_has_fact(tokens, at, UG_IS_RENAMED) ||
            ug_is(tokens, at,
                  "malloc calloc realloc free exit abort strlen strcmp memcmp puts printf"));
}

/* The user's `long double` is read as `double`, so sqrtl must be sqrt. */
static bool is_long_double_function(const struct ug_tokens *tokens, int at)
{
    return ug_has_fact(tokens, at, UG_IS_RENAMED) &&
           ug_token(tokens, at)->file->origin == UG_FROM_USER &&
           ug_ends_with(ug_spelling(tokens, at), "l") && !ug_is(tokens, at, "ceil") &&
           ug_is(tokens, at + 1, "(");
}

static bool is_library_atomic(const struct ug_tokens *tokens, int at)
{
    const struct ug_source_file *file = ug_token(tokens, at)->file;
    return file->origin == UG_FROM_SYSTEM &&
           ug_is(tokens, at,
                 "__atomic_load_n __atomic_fetch_add __atomic_add_fetch __atomic_thread_fence") &&
           (ug_ends_with(file->path, "/atomicity.h") ||
            ug_ends_with(file->path, "/shared_ptr_base.h"));
}

/* Without `extern template`, the members of std::string are compiled here like any others. */
static bool declares_string_elsewhere(const struct ug_tokens *tokens,
                                      const struct ug_declaration *declaration)
{
    return ug_is(tokens, declaration->first, "extern") &&
           ug_is(tokens, declaration->first + 1, "template") &&
           ug_is(tokens, declaration->first + 3, "basic_string allocator");
}

/* `kernel<T><<<grid, block>>>(...)` becomes `__ulp_launch(kernel<T>, grid, block)(...)`. */
static void launch_by_hand(struct ug_marker *marker, int chevrons)
{
    struct ug_tokens *tokens = marker->tokens;
    int first = chevrons - 1, close = chevrons;
    while (ug_is(tokens, chevrons - 1, ">") && first > 1 &&
           ug_angle_end(tokens, first + 1) != chevrons - 1 && !ug_is(tokens, first, ";"))
        first--;
    while (ug_is(tokens, first - 1, "::") && ug_is_name(tokens, first - 2))
        first -= 2;
    do
        close = ug_skip_to(tokens, close + 1, "> ;");
    while (ug_is(tokens, close, ">") &&
           !(ug_is(tokens, close + 1, ">") && ug_is(tokens, close + 2, ">") &&
             ug_is(tokens, close + 3, "(")));
    if (!ug_is(tokens, close, ">") ||
        !ug_repair_for(marker, UG_LAUNCH_BY_HAND, first, ug_group_end(tokens, close + 3)))
        return;
    ug_wrap(tokens, first, first, "__ulp_launch(", NULL);
    ug_replace(tokens, chevrons, ",");
    ug_erase(tokens, close, close + 2);
    ug_replace(tokens, close, ")");
}

void ug_rename_library(struct ug_marker *marker)
{
    struct ug_tokens *tokens = marker->tokens;
    teach_renamed(tokens);
    UG_ADD(marker->arena, &marker->result->late_variables, "__libc_single_threaded");
    for (int at = 1; at <= tokens->count; at++) {
        const char *name = ug_spelling(tokens, at);
        if (is_called_undeclared(marker, at))
            rename_builtin(marker, at, name);
        else if (is_long_double_function(tokens, at))
            ug_replace(tokens, at,
                       ug_format(marker->arena, UG_RENAMED "%.*s", (int)strlen(name) - 1, name));
        else if (ug_has_fact(tokens, at, UG_IS_RENAMED) || is_library_atomic(tokens, at))
            ug_replace(tokens, at, ug_format(marker->arena, UG_RENAMED "%s", name));
        else if (ug_starts_with(name, "__builtin_"))
            rename_builtin(marker, at, name + strlen("__builtin_"));
        else if (ug_in_body(marker, at) && ug_is(tokens, at, "cout cerr clog") &&
                 ug_is(tokens, at + 1, "<<"))
            silence_stream(tokens, at);
        else if (ug_in_body(marker, at) && ug_is(tokens, at, "<<<"))
            launch_by_hand(marker, at);
    }
    UG_EACH (item, marker->items)
        if (item->declaration.origin == UG_FROM_TOOLKIT &&
            ug_has_fact(tokens, item->declaration.name, UG_IS_RENAMED))
            disown(marker, item);
        else if (declares_string_elsewhere(tokens, &item->declaration))
            ug_erase(tokens, item->declaration.first, item->declaration.last);
    drop_complex_specialisations(marker);
}
