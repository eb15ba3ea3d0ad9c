#include "harness/init/pairing.h"

#include <ctype.h>

/* A name in lower case, without what marks it as the host's or the device's. */
static const char *stem(struct ug_arena *arena, const char *name)
{
    static const char *const prefixes[] = {"d_", "h_", "g_", "dev_", "host_", "gpu_", "cpu_"};
    static const char *const suffixes[] = {"_d",  "_h",   "_dev", "_host", "kernel",
                                           "gpu", "cuda", "cpu",  "gold",  "_"};
    char *text = ug_strndup(arena, name, strcspn(name, "<"));
    for (char *letter = text; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    for (size_t k = 0; k < UG_COUNT(prefixes); k++)
        text += ug_starts_with(text, prefixes[k]) ? strlen(prefixes[k]) : 0;
    for (size_t k = 0; k < UG_COUNT(suffixes); k++)
        if (ug_ends_with(text, suffixes[k]) && strlen(text) > strlen(suffixes[k]))
            text[strlen(text) - strlen(suffixes[k])] = '\0';
    return text;
}

bool ug_same_stem(struct ug_arena *arena, const char *a, const char *b)
{
    return strcmp(stem(arena, a), stem(arena, b)) == 0;
}

const char *ug_bare_name(struct ug_arena *arena, const char *name)
{
    const char *scoped = ug_strndup(arena, name, strcspn(name, "<")), *colon = strrchr(scoped, ':');
    return colon ? colon + 1 : scoped;
}

bool ug_can_supply(const struct ug_parameter *parameter)
{
    return parameter->type != UG_TYPE_COUNT || parameter->fields.count;
}

static bool are_of_one_kind(const struct ug_parameter *a, const struct ug_parameter *b)
{
    return ug_can_supply(a) && ug_can_supply(b) && a->is_pointer == b->is_pointer &&
           ug_is_float(a->type) == ug_is_float(b->type) && a->fields.count == b->fields.count;
}

/* The passes of matching, from the surest. */
enum evidence { SAME_NAME, SAME_USE, SAME_KIND, EVIDENCE_COUNT };

static bool fits(struct ug_arena *arena, enum evidence evidence, const struct ug_parameter *a,
                 const struct ug_parameter *b)
{
    return are_of_one_kind(a, b) &&
           (evidence == SAME_NAME
                ? ug_same_stem(arena, a->name, b->name)
                : evidence == SAME_KIND || (a->is_pointer && a->is_written == b->is_written));
}

int ug_match_parameters(struct ug_arena *arena, struct ug_pairing *pairing)
{
    const struct ug_signature *kernel = pairing->kernel, *function = pairing->function;
    pairing->matches = UG_NEW(arena, const struct ug_parameter *, function->parameters.count);
    bool *taken = UG_NEW(arena, bool, kernel->parameters.count);
    const char *ours = stem(arena, kernel->name), *theirs = stem(arena, function->name);
    int score = (strstr(ours, theirs) || strstr(theirs, ours) ? 6 : 0) -
                (int)(kernel->parameters.count + function->parameters.count);
    for (enum evidence evidence = SAME_NAME; evidence < EVIDENCE_COUNT; evidence++)
        for (size_t f = 0; f < function->parameters.count; f++)
            for (size_t k = 0; k < kernel->parameters.count && !pairing->matches[f]; k++)
                if (!taken[k] && fits(arena, evidence, &kernel->parameters.items[k],
                                      &function->parameters.items[f])) {
                    pairing->matches[f] = &kernel->parameters.items[k];
                    taken[k] = true;
                    score += evidence == SAME_NAME ? 4 : 2;
                }
    return score;
}

bool ug_is_candidate(const struct ug_signature *signature, bool is_kernel, const char *wanted)
{
    size_t length = strcspn(signature->name, "<");
    return signature->is_kernel == is_kernel &&
           (!wanted || (strlen(wanted) == length && strncmp(signature->name, wanted, length) == 0));
}

static bool has_candidate(struct ug_arena *arena, struct ug_signatures list, bool is_kernel,
                          const char *wanted, const char *file, struct ug_error *err)
{
    struct ug_writer others = {arena};
    UG_EACH (signature, list) {
        if (ug_is_candidate(signature, is_kernel, wanted))
            return true;
        if (signature->is_kernel == is_kernel)
            ug_putf(&others, "%s%.*s", others.length ? ", " : "; it has ",
                    (int)strcspn(signature->name, "<"), signature->name);
    }
    return ug_fail(err, UG_CAUSE_CASE, UG_NOWHERE, "%s defines no %s%s%s%s", file,
                   is_kernel ? "kernel" : "host function", wanted ? " " : "", wanted ? wanted : "",
                   ug_written(&others));
}

bool ug_has_candidates(struct ug_arena *arena, const struct ug_draft_request *request,
                       struct ug_error *err)
{
    const char *port = request->port.items[0];
    const char *original =
        request->original.count ? UG_JOINED(arena, request->original, ", ") : port;
    return has_candidate(arena, request->kernels, true, request->kernel, port, err) &&
           (!ug_wants_original(request) ||
            has_candidate(arena, request->functions, false, request->function, original, err));
}

struct ug_pairing ug_pair(struct ug_arena *arena, const struct ug_draft_request *request)
{
    struct ug_pairing pairing = {0};
    int best = 0;
    UG_EACH (kernel, request->kernels) {
        if (!ug_is_candidate(kernel, true, request->kernel))
            continue;
        pairing.kernel = pairing.kernel ? pairing.kernel : kernel;
        UG_EACH (function, request->functions) {
            if (!ug_wants_original(request) || !ug_is_candidate(function, false, request->function))
                continue;
            struct ug_pairing trial = {kernel, function};
            int score = ug_match_parameters(arena, &trial);
            if (!pairing.function || score > best) {
                pairing = trial;
                best = score;
            }
        }
    }
    return pairing;
}
