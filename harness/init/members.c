#include "harness/init/members.h"

#include "base/dictionary.h"

enum { MOST_MEMBERS = 32 };

struct members {
    struct ug_portion *items;
    size_t count, capacity;
};

struct ug_portion ug_portion_of(const struct ug_leaf *leaf)
{
    const struct ug_shape *pointee = leaf->pointee;
    struct ug_parameter parameter = {leaf->name,
                                     leaf->spelling,
                                     pointee ? pointee->type : leaf->type,
                                     pointee ? pointee->lanes : 1,
                                     .is_pointer = pointee,
                                     .shape = pointee};
    return (struct ug_portion){parameter, leaf->offset};
}

/* A pointer to a struct of plain numbers is an array. */
static bool is_bundle(const struct ug_parameter *parameter)
{
    const struct ug_shape *shape = parameter->shape;
    bool has_pointer = false;
    if (!shape || !shape->is_aggregate || shape->type != UG_TYPE_COUNT ||
        shape->leaves.count > MOST_MEMBERS)
        return false;
    UG_EACH (leaf, shape->leaves)
        has_pointer |= leaf->pointee != NULL;
    return has_pointer || !parameter->is_pointer;
}

/* None for a number or a plain pointer. */
static struct members members_of(struct ug_arena *arena, const struct ug_parameter *parameter)
{
    struct members members = {0};
    for (size_t k = 0; parameter->element && k < 2; k++) {
        struct ug_portion end = {*parameter->element, k * sizeof(void *)};
        end.parameter.name = k ? ug_format(arena, "%s_end", parameter->name) : parameter->name;
        UG_PUSH(arena, members, end);
    }
    for (size_t k = 0; is_bundle(parameter) && k < parameter->shape->leaves.count; k++)
        UG_PUSH(arena, members, ug_portion_of(&parameter->shape->leaves.items[k]));
    return members;
}

const struct ug_signature *ug_flatten(struct ug_arena *arena, const struct ug_signature *function)
{
    struct ug_signature *flat = ug_copy(arena, function, sizeof *function);
    memset(&flat->parameters, 0, sizeof flat->parameters);
    UG_EACH (parameter, function->parameters) {
        struct members members = members_of(arena, parameter);
        UG_EACH (member, members)
            UG_PUSH(arena, flat->parameters, member->parameter);
        if (!members.count)
            UG_PUSH(arena, flat->parameters, *parameter);
    }
    return flat;
}

void ug_watch_members(struct ug_arena *arena, const struct ug_signature *function,
                      struct ug_brief *brief)
{
    for (uint32_t k = 0; k < function->parameters.count; k++) {
        struct members members = members_of(arena, &function->parameters.items[k]);
        UG_EACH (member, members)
            UG_PUSH(arena, brief->watched_members,
                    (struct ug_watched_member){
                        ug_bare_name(arena, function->name), (uint32_t)function->parameters.count,
                        k, (uint32_t)member->offset,
                        member->parameter.is_pointer ? UG_TYPE_COUNT : member->parameter.type});
    }
}

/* Without `const`, and without the star of a pointer. */
static const char *type_of(struct ug_arena *arena, const struct ug_parameter *parameter)
{
    const char *type = parameter->spelling +
                       (ug_starts_with(parameter->spelling, "const ") ? strlen("const ") : 0);
    const char *star = parameter->is_pointer ? strstr(type, " *") : NULL;
    return star ? ug_strndup(arena, type, (size_t)(star - type)) : type;
}

static const char *pack_struct(struct ug_scene *scene, struct ug_packing *packing,
                               const struct ug_parameter *parameter, struct members members,
                               const char *const *texts)
{
    struct ug_arena *arena = scene->arena;
    struct ug_strings values = {0};
    const char *name = ug_take_name(scene, parameter->name);
    UG_EACH (member, members) {
        const char *text = texts[member - members.items];
        UG_ADD(arena, &values,
               member->parameter.is_pointer || member->parameter.type == UG_INT32
                   ? text
                   : ug_format(arena, strchr(text, ' ') ? "(%s)(%s)" : "(%s)%s",
                               member->parameter.spelling, text));
    }
    UG_ADD(arena, &packing->before,
           ug_format(arena, "%s %s = {%s};", type_of(arena, parameter), name,
                     UG_JOINED(arena, values, ", ")));
    return parameter->is_pointer ? ug_format(arena, "&%s", name) : name;
}

static const char *pack_vector(struct ug_scene *scene, struct ug_packing *packing,
                               const struct ug_parameter *parameter, const char *const ends[2],
                               bool is_written)
{
    struct ug_arena *arena = scene->arena;
    const char *name = ug_take_name(scene, ug_format(arena, "%s_vector", parameter->name));
    UG_ADD(arena, &packing->before,
           ug_format(arena, "%s %s(%s, %s);", type_of(arena, parameter), name, ends[0], ends[1]));
    if (is_written)
        UG_ADD(arena, &packing->after,
               ug_format(arena, "std::copy(%s.begin(), %s.end(), %s);", name, name, ends[0]));
    return name;
}

struct ug_packing ug_pack_arguments(struct ug_scene *scene, const struct ug_signature *function,
                                    const char *const *texts, const bool *is_written)
{
    struct ug_packing packing = {0};
    const char **packed = UG_NEW(scene->arena, const char *, function->parameters.count + 1);
    struct ug_dictionary vectors = {0}; /* by the text of their start: in `packed` */
    size_t k = 0;
    UG_EACH (parameter, function->parameters) {
        struct members members = members_of(scene->arena, parameter);
        const char *text = texts[k];
        if (parameter->element) {
            uint32_t *same = ug_dictionary_at(scene->arena, &vectors, text, strlen(text));
            if (!*same)
                packed[ *same = (uint32_t)vectors.count] =
                    pack_vector(scene, &packing, parameter, texts + k, is_written[k]);
            text = packed[*same];
        } else if (members.count) {
            text = pack_struct(scene, &packing, parameter, members, texts + k);
        }
        UG_ADD(scene->arena, &packing.arguments, text);
        k += UG_MAX(members.count, 1U);
    }
    return packing;
}
