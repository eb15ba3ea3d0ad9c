#include "harness/init/draft.h"

/* A param or a buffer of the case. */
struct entry {
    const char *name;
    const struct ug_parameter *port, *original; /* either may be NULL */
};

struct sketch {
    struct ug_writer out;
    const struct ug_draft_request *request;
    struct ug_draft *result;
    struct ug_pairing pairing;
    UG_LIST(struct entry) entries;
    const char *sizes[3]; /* the params that the counts and the grid are written in */
    int size_count;
    bool invents_size;
};

static const struct ug_parameter *described(const struct entry *entry)
{
    return entry->port ? entry->port : entry->original;
}

static const char *free_name(const struct sketch *draft, const char *wanted)
{
    const char *name =
        ug_listed(wanted, "i new class this template delete block grid count swap") ? NULL : wanted;
    for (int suffix = 2;; name = ug_format(draft->out.arena, "%s%d", wanted, suffix++)) {
        bool is_free =
            name && strcmp(name, draft->pairing.kernel->name) != 0 &&
            !(draft->pairing.function && strcmp(name, draft->pairing.function->name) == 0);
        UG_EACH (entry, draft->entries)
            is_free = is_free && strcmp(entry->name, name) != 0;
        if (is_free)
            return name;
    }
}

static struct entry *entry_of(const struct sketch *draft, const struct ug_parameter *parameter)
{
    UG_EACH (entry, draft->entries)
        if (entry->port == parameter || entry->original == parameter)
            return entry;
    return NULL;
}

static void list_entries(struct sketch *draft)
{
    struct ug_arena *arena = draft->out.arena;
    const struct ug_pairing *pairing = &draft->pairing;
    UG_EACH (parameter, pairing->kernel->parameters)
        if (ug_can_supply(parameter)) {
            struct entry entry = {free_name(draft, parameter->name), parameter};
            UG_PUSH(arena, draft->entries, entry);
        }
    for (size_t k = 0; pairing->function && k < pairing->function->parameters.count; k++) {
        const struct ug_parameter *parameter = &pairing->function->parameters.items[k];
        struct entry entry = {free_name(draft, parameter->name), NULL, parameter};
        if (pairing->matches[k])
            entry_of(draft, pairing->matches[k])->original = parameter;
        else if (ug_can_supply(parameter))
            UG_PUSH(arena, draft->entries, entry);
    }
    UG_EACH (entry, draft->entries)
        if (entry->port && !entry->port->is_pointer && !ug_is_float(entry->port->type) &&
            draft->size_count < 3)
            draft->sizes[draft->size_count++] = entry->name;
    draft->invents_size = !draft->size_count;
    if (draft->invents_size)
        draft->sizes[draft->size_count++] = free_name(draft, "n");
}

static const char *size(const struct sketch *draft, int axis)
{
    return draft->sizes[UG_MIN(axis, draft->size_count - 1)];
}

/* The output that takes the original's return value, or NULL. */
static const struct entry *returned(const struct sketch *draft)
{
    if (draft->pairing.function && draft->pairing.function->returns_number)
        UG_EACH (entry, draft->entries)
            if (!entry->original && entry->port->is_pointer && entry->port->is_written &&
                !entry->port->fields.count)
                return entry;
    return NULL;
}

static void put_params(struct sketch *draft)
{
    int whole = draft->size_count > 1 || draft->pairing.kernel->dimensions > 1 ? 32 : 256;
    ug_put(&draft->out, "\n# The spelling gives the type, as in C. A list, such as [1, 255, 256, "
                        "257], runs each value.\nparams:\n");
    if (draft->invents_size)
        ug_putf(&draft->out, "  %s: %d\n", size(draft, 0), whole);
    UG_EACH (entry, draft->entries) {
        const struct ug_parameter *parameter = described(entry);
        if (!parameter->is_pointer && ug_is_float(parameter->type))
            ug_putf(&draft->out, "  %s: 0.5%s\n", entry->name,
                    parameter->type == UG_DOUBLE ? "" : "f");
        else if (!parameter->is_pointer)
            ug_putf(&draft->out, "  %s: %d\n", entry->name, whole);
    }
}

static const char *fill_for(const struct sketch *draft, enum ug_type type)
{
    return ug_is_float(type) ? "\"uniform(0.5, 1.5)\""
           : ug_types[type].size == 1
               ? "\"randint(0, 2)\""
               : ug_format(draft->out.arena, "\"randint(0, %s)\"", size(draft, 0));
}

static void put_buffer(struct sketch *draft, const struct entry *entry)
{
    struct ug_writer *out = &draft->out, count = {out->arena};
    const struct ug_parameter *parameter = described(entry), *original = entry->original;
    if (parameter->lanes > 1)
        ug_putf(&count, "%d * ", parameter->lanes);
    for (int axis = 0;
         axis < UG_MAX(UG_MIN(draft->size_count, 2), draft->pairing.kernel->dimensions); axis++)
        ug_putf(&count, "%s%s", axis ? " * " : "", size(draft, axis));
    if (parameter->fields.count) {
        ug_putf(out, "  %s:\n    count: %s\n    fields:\n", entry->name, count.text);
        UG_EACH (field, parameter->fields)
            ug_putf(out, "      %s: {type: %s, fill: %s}\n", field->name,
                    ug_types[field->type].name, fill_for(draft, field->type));
        return;
    }
    bool is_result = entry == returned(draft);
    ug_putf(out, "  %s: {type: %s", entry->name, ug_types[parameter->type].name);
    if (original && original->type != parameter->type)
        ug_putf(out, ", original_type: %s", ug_types[original->type].name);
    ug_putf(out, ", count: %s", is_result ? "1" : count.text);
    if (parameter->is_read || (original && original->is_read))
        ug_putf(out, ", fill: %s", is_result ? "0" : fill_for(draft, parameter->type));
    ug_put(out, "}\n");
}

static void put_arguments(struct sketch *draft, const struct ug_signature *signature)
{
    bool is_incomplete = false;
    ug_put(&draft->out, "(");
    UG_EACH (parameter, signature->parameters) {
        const struct entry *entry = entry_of(draft, parameter);
        ug_put(&draft->out, parameter == signature->parameters.items ? "" : ", ");
        if (entry && parameter->is_pointer && parameter->needs_cast)
            ug_putf(&draft->out, "(%s)", parameter->spelling);
        if (entry)
            ug_put(&draft->out, entry->name);
        else
            ug_putf(&draft->out, "/* %s %s */ %s", parameter->spelling, parameter->name,
                    parameter->is_pointer ? "0" : "{}");
        is_incomplete |= !entry;
    }
    ug_put(&draft->out,
           is_incomplete ? "); // give the commented arguments their values\n" : ");\n");
}

static struct ug_strings only(const struct sketch *draft, const char *guess)
{
    struct ug_strings guesses = {0};
    UG_ADD(draft->out.arena, &guesses, guess);
    return guesses;
}

static void put_port(struct sketch *draft)
{
    static const char *const blocks[] = {"256", "16, 16", "8, 8, 4"};
    const struct ug_signature *kernel = draft->pairing.kernel;
    ug_put(&draft->out, "\n# Launch as your program does: mistakes in the launch are among those "
                        "that are found.\n");
    UG_EACH (other, draft->request->kernels)
        if (other->is_kernel && other != kernel)
            ug_putf(&draft->out, "# Not launched here: %s\n", other->name);
    const char *guess =
        ug_format(draft->out.arena, "that your program launches %s in this way", kernel->name);
    ug_put_side(&draft->out, "port", draft->request->port, only(draft, guess), draft->result);
    ug_putf(&draft->out, "    dim3 block(%s);\n    dim3 grid(", blocks[kernel->dimensions - 1]);
    for (int axis = 0; axis < kernel->dimensions; axis++)
        ug_putf(&draft->out, "%1$s(%2$s + block.%3$c - 1) / block.%3$c", axis ? ", " : "",
                size(draft, axis), "xyz"[axis]);
    ug_putf(&draft->out, ");\n    %s<<<grid, block%s>>>", kernel->name,
            kernel->has_dynamic_shared ? ", block.x * block.y * block.z * sizeof(double)" : "");
    put_arguments(draft, kernel);
}

static void put_original(struct sketch *draft)
{
    if (!draft->pairing.function) {
        ug_put(&draft->out,
               "\n# Without an `original`, races and rounding are examined, but not logic.\n");
        return;
    }
    const struct ug_draft_request *request = draft->request;
    const char *guess =
        ug_format(draft->out.arena,
                  "that this call of %s computes just what the one launch does: its "
                  "arguments were matched by name and order",
                  draft->pairing.function->name);
    ug_put(&draft->out, "\n");
    ug_put_side(&draft->out, "original",
                request->original.count ? request->original : request->port, only(draft, guess),
                draft->result);
    ug_put(&draft->out, "    ");
    if (returned(draft))
        ug_putf(&draft->out, "%s[0] = ", returned(draft)->name);
    ug_put(&draft->out, draft->pairing.function->name);
    put_arguments(draft, draft->pairing.function);
}

/* Returns how many it wrote. */
static int put_checks(struct sketch *draft, bool on_both_sides)
{
    int count = 0;
    UG_EACH (entry, draft->entries) {
        bool is_shared =
            (entry->original && entry->original->is_written) || entry == returned(draft);
        if (entry->port && entry->port->is_pointer && entry->port->is_written &&
            (is_shared || !on_both_sides)) {
            ug_putf(&draft->out, "  %s: {}\n", entry->name);
            count++;
        }
    }
    return count;
}

bool ug_draft_case(struct ug_arena *arena, const struct ug_draft_request *request,
                   struct ug_draft *result, struct ug_error *err)
{
    struct sketch draft = {{arena}, request, result, ug_pair(arena, request)};
    list_entries(&draft);
    ug_put_comment(&draft.out, "Drafted from the signatures alone.");
    ug_put_settings(&draft.out, request, result);
    ug_put_guesses(
        &draft.out, "",
        only(&draft, "that the params, counts and fills are ones that the code is meant for"),
        result);
    put_params(&draft);
    ug_put(&draft.out, "\n# A fill is a C expression in the index i, such as \"sin(0.1 * i)\"; "
                       "`file: x.npy` reads data.\n"
                       "# A buffer with neither starts unwritten.\nbuffers:\n");
    UG_EACH (entry, draft.entries)
        if (described(entry)->is_pointer)
            put_buffer(&draft, entry);
    put_port(&draft);
    put_original(&draft);
    ug_put_check_heading(&draft.out);
    if (!put_checks(&draft, true) && !put_checks(&draft, false))
        return ug_fail(err, UG_CAUSE_CASE, UG_NOWHERE,
                       "%s writes to no buffer among its parameters, so there is nothing to check; "
                       "choose another with --kernel",
                       draft.pairing.kernel->name);
    result->text = draft.out.text;
    return true;
}
