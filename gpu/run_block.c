#include "gpu/run_block.h"

#include "gpu/source/declarations.h"

enum {
    BUFFER = UG_FIRST_FREE_FACT,
    DEVICE_POINTER = UG_FIRST_FREE_FACT << 1,
    CONSTANT = UG_FIRST_FREE_FACT << 2,
};

static const struct {
    const char *header, *names;
} libraries[] = {
    {"math.h",
     "M_PI M_E INFINITY NAN HUGE_VAL sqrt sqrtf cbrt fabs fabsf exp expf exp2 log logf "
     "log2 log2f log10 pow powf sin sinf cos cosf tan tanf tanh tanhf atan atan2 acos "
     "asin floor floorf ceil ceilf round roundf fmin fminf fmax fmaxf fma fmaf fmod hypot "
     "ldexp ldexpf isnan isinf isfinite"},
    {"float.h", "FLT_MAX FLT_MIN FLT_EPSILON DBL_MAX DBL_MIN DBL_EPSILON"},
    {"limits.h", "INT_MAX INT_MIN UINT_MAX"},
    {"stdint.h", "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t"},
    {"stdbool.h", "bool true false"},
    {"stddef.h", "size_t NULL"},
    {"stdio.h", "printf fprintf"},
    {"stdlib.h", "malloc calloc free abs rand srand RAND_MAX exit"},
    {"string.h", "memcpy memset memmove"},
    {"algorithm", "min max copy copy_n fill fill_n sort swap max_element min_element"},
    {"cmath", "sqrt abs fabs exp log pow sin cos floor ceil"},
    {"numeric", "accumulate iota inner_product"},
    {"complex", "complex"},
    {"limits", "numeric_limits"},
    {"vector", "vector"},
};

static void list_headers(const struct ug_tokens *tokens, struct ug_run_block *block)
{
    for (size_t k = 0; k < UG_COUNT(libraries); k++) {
        bool in_std = !ug_ends_with(libraries[k].header, ".h");
        for (int at = 1; at <= tokens->count; at++)
            if (ug_is(tokens, at, libraries[k].names) &&
                (!in_std || ug_is(tokens, at - 2, "std"))) {
                UG_ADD(tokens->arena, &block->headers, libraries[k].header);
                break;
            }
    }
}

/* The last token of a context that starts at `at` and takes only constant expressions, or 0. */
static int constant_context_end(const struct ug_tokens *tokens, int at)
{
    int close = ug_angle_end(tokens, at);
    if (close && (ug_is(tokens, close + 1, "<<< ( :: { , )") || ug_is_name(tokens, close + 1)))
        return close;
    if (ug_is(tokens, at, "constexpr static_assert static enum"))
        return ug_skip_to(tokens, at, ";");
    if (ug_is(tokens, at, "case"))
        return ug_skip_to(tokens, at, ":");
    bool declares =
        ug_is_name(tokens, at + 1) && ug_is_name(tokens, at) && ug_ends_operand(tokens, at);
    if ((declares && ug_is(tokens, at + 2, "[")) ||
        (ug_is(tokens, at, ")") && ug_is(tokens, ug_group_start(tokens, at) + 1, "*") &&
         ug_is(tokens, at + 1, "[")))
        return ug_skip_to(tokens, at + 1, "; =");
    /* What a constant is defined from must be constant too. */
    if (declares && ug_has_fact(tokens, at + 1, CONSTANT) && ug_is(tokens, at + 2, "="))
        return ug_skip_to(tokens, at, ";");
    return 0;
}

static void find_constants(struct ug_tokens *tokens, const struct ug_job *job,
                           struct ug_run_block *block)
{
    for (int at = tokens->count; at >= 1; at--)
        for (int inner = constant_context_end(tokens, at); inner > at; inner--)
            ug_token(tokens, inner)->word->facts |= CONSTANT;
    UG_EACH (param, job->params)
        if (ug_word(tokens, param->name)->facts & CONSTANT)
            UG_ADD(tokens->arena, &block->constants, param->name);
}

static void rewrite_count(struct ug_tokens *tokens, const struct ug_job *job, int at,
                          bool is_constant)
{
    const char *name = ug_spelling(tokens, at + 2);
    const char *count = ug_format(tokens->arena, "__ulp_count_%s", name);
    UG_EACH (buffer, job->buffers)
        if (is_constant && ug_listed(buffer->name, name))
            count = ug_format(tokens->arena, "%zuL", buffer->count);
    ug_erase(tokens, at, at + 3);
    ug_replace(tokens, at, count);
}

static void rewrite_calls(struct ug_tokens *tokens, const struct ug_job *job)
{
    for (int at = 1, constant_until = 0; at <= tokens->count; at++) {
        constant_until = UG_MAX(constant_until, constant_context_end(tokens, at));
        if (ug_is(tokens, at, "return") && ug_is(tokens, at + 1, ";")) {
            ug_wrap(tokens, at, at + 1, "{ __ULP_FINISH ", " }");
        } else if (ug_is_member(tokens, at) || !ug_is(tokens, at + 1, "(") ||
                   !ug_is_name(tokens, at + 2)) {
            continue;
        } else if (ug_is(tokens, at, "count") && ug_has_fact(tokens, at + 2, BUFFER) &&
                   ug_is(tokens, at + 3, ")")) {
            rewrite_count(tokens, job, at, at < constant_until);
        } else if (ug_is(tokens, at, "swap") && ug_is(tokens, at + 3, ",") &&
                   ug_is(tokens, at + 5, ")")) {
            ug_replace(tokens, at, "__ULP_SWAP");
        }
    }
}

/* Whether the expression in [first, last] is a device pointer, perhaps cast or with an offset. */
static bool points_to_device(const struct ug_tokens *tokens, int first, int last)
{
    for (int at = first; at <= last; at++) {
        if (ug_is(tokens, at, "[") ||
            (ug_is(tokens, at, "(") && at > first && ug_is_name(tokens, at - 1)))
            at = ug_group_end(tokens, at);
        else if (ug_has_fact(tokens, at, DEVICE_POINTER) && !ug_is_member(tokens, at) &&
                 (!ug_is(tokens, at + 1, "[") || ug_is(tokens, at - 1, "&")))
            return true;
    }
    return false;
}

static bool is_unary(const struct ug_tokens *tokens, int at, const char *mark)
{
    return ug_is(tokens, at, mark) && !ug_ends_operand(tokens, at - 1);
}

static bool has_address_taken(const struct ug_tokens *tokens, int at)
{
    while (ug_is(tokens, at - 1, "("))
        at--;
    return is_unary(tokens, at - 1, "&") ||
           (ug_is(tokens, at - 1, "&") && ug_is(tokens, at - 2, ")") && ug_is(tokens, at - 3, "*"));
}

/* Sends `u[i]`, `*u` and `u->x` through gpu/runtime/element.cuh. */
static void rewrite_access(struct ug_tokens *tokens, int at)
{
    int last = ug_group_end(tokens, at);
    bool is_operand = ug_is(tokens, at, "(")
                          ? !ug_ends_operand(tokens, at - 1) &&
                                !ug_is(tokens, at - 1, "> if for while") &&
                                points_to_device(tokens, at, last)
                          : ug_has_fact(tokens, at, DEVICE_POINTER) && !ug_is_member(tokens, at);
    if (!is_operand || ug_token(tokens, at)->instead)
        return;
    if (ug_is(tokens, last + 1, "[") && !has_address_taken(tokens, at)) {
        ug_wrap(tokens, at, ug_group_end(tokens, last + 1), NULL, ".value()");
        ug_wrap(tokens, at, last, "__ulp_at(", ")");
    } else if (ug_is(tokens, last + 1, "->") && !has_address_taken(tokens, at)) {
        ug_wrap(tokens, at, last, "(&__ulp_at(", ")[0].value())");
    } else if (is_unary(tokens, at - 1, "*") &&
               !ug_is(tokens, at - 2, ",") + !ug_is(tokens, last + 1, "=") > 0) {
        ug_wrap(tokens, at, last, "&__ulp_at(", ")[0].value()");
    }
}

static void rewrite_accesses(struct ug_tokens *tokens)
{
    for (int at = 1; at <= tokens->count; at++) {
        bool may_be_alias = ug_is_name(tokens, at) && ug_is(tokens, at + 1, "=") &&
                            ug_is(tokens, at - 1 - ug_is(tokens, at - 1, "const"), "* auto");
        if (may_be_alias && !ug_is(tokens, at + 2, "*") &&
            !ug_has_fact(tokens, at, DEVICE_POINTER) &&
            points_to_device(tokens, at + 2, ug_skip_to(tokens, at, ", ;") - 1))
            ug_token(tokens, at)->word->facts |= DEVICE_POINTER;
        else if (ug_is(tokens, at, "cudaMalloc"))
            ug_token(tokens, ug_skip_to(tokens, at + 2, ",") - 1)->word->facts |=
                DEVICE_POINTER * ug_is_name(tokens, ug_skip_to(tokens, at + 2, ",") - 1);
        else
            rewrite_access(tokens, at);
    }
}

/* In `run`, a launch has finished before the next statement; but one that is captured has not
 * begun. */
static void await_launches(struct ug_tokens *tokens)
{
    if (strstr(tokens->text, "BeginCapture"))
        return;
    for (int at = 1; at <= tokens->count; at++) {
        int last = ug_group_end(tokens, at + 1);
        if (ug_is(tokens, at, ">>>") && ug_is(tokens, at + 1, "(") && ug_is(tokens, last + 1, ";"))
            ug_wrap(tokens, last + 1, last + 1, ", (void)cudaDeviceSynchronize()", NULL);
    }
}

bool ug_read_run_block(struct ug_arena *arena, const struct ug_build *build, enum ug_target target,
                       struct ug_run_block *block, struct ug_error *err)
{
    struct ug_tokens tokens;
    ug_tokenize(&tokens, arena, build->code->run, NULL);
    if (!tokens.balanced)
        return ug_fail(err, UG_CAUSE_COMPILE, build->code->run_place,
                       "the brackets of this block of code do not match");
    UG_EACH (buffer, build->job->buffers)
        ug_word(&tokens, buffer->name)->facts |= BUFFER | (buffer->on_host ? 0 : DEVICE_POINTER);
    *block = (struct ug_run_block){0};
    list_headers(&tokens, block);
    find_constants(&tokens, build->job, block);
    rewrite_calls(&tokens, build->job);
    bool is_ports_twin = target == UG_FOR_TWIN && build->code->is_port;
    if (target == UG_FOR_DEVICE || is_ports_twin)
        rewrite_accesses(&tokens);
    if (is_ports_twin)
        await_launches(&tokens);
    struct ug_writer text = {arena};
    ug_put_tokens(&text, &tokens);
    block->text = ug_written(&text);
    return true;
}
