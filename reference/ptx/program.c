#include "reference/ptx/program.h"

#define INTEGER_ROW(op, name, sources, properties, result)                                         \
    {name, UG_PURE | UG_ON_INTEGERS | (properties)},
#define OTHER_ROW(op, name, properties) {name, properties},
#define SPECIAL_NAME(special, name) name,
const struct ug_op_info ug_ops[] = {UG_INTEGER_OPS(INTEGER_ROW) UG_OTHER_OPS(OTHER_ROW)};
const char *const ug_special_names[] = {UG_SPECIALS(SPECIAL_NAME)};

uint32_t ug_new_register(struct ug_arena *arena, struct ug_body *body)
{
    UG_PUSH(arena, body->values, (struct ug_value){.kind = UG_VALUE_VARIABLE});
    return (uint32_t)body->values.count - 1;
}

uint32_t ug_intern(struct ug_arena *arena, struct ug_body *body, struct ug_value value)
{
    uint32_t *known = ug_dictionary_at(arena, &body->constants, &value, sizeof value);
    if (!*known) {
        *known = (uint32_t)body->values.count;
        UG_PUSH(arena, body->values, value);
    }
    return *known;
}

uint32_t ug_constant(struct ug_arena *arena, struct ug_body *body, uint64_t bits)
{
    return ug_intern(arena, body, (struct ug_value){.bits = bits, .kind = UG_VALUE_CONSTANT});
}

struct ug_insn *ug_append(struct ug_arena *arena, struct ug_body *body, struct ug_insn insn,
                          size_t dst_count, size_t src_count, const uint32_t *regs)
{
    insn.dst_count = (uint8_t)dst_count;
    insn.src_count = (uint8_t)src_count;
    insn.regs = ug_copy(arena, regs, (dst_count + src_count) * sizeof *regs);
    return UG_PUSH(arena, body->code, insn);
}

struct ug_insns ug_take_code(struct ug_body *body)
{
    struct ug_insns code = body->code;
    body->code = (struct ug_insns){0};
    return code;
}

void ug_expect_code(struct ug_arena *arena, struct ug_body *body, size_t count)
{
    struct ug_insns old = body->code;
    body->code.capacity = old.count + count + count / 8;
    body->code.items = UG_NEW(arena, struct ug_insn, body->code.capacity);
    if (old.count)
        memcpy(body->code.items, old.items, old.count * sizeof *old.items);
}

uint32_t ug_new_slot(struct ug_program *program, struct ug_body *body, struct ug_object object)
{
    uint64_t key[] = {(uintptr_t)object.name, object.size, object.element_size};
    uint32_t *number = ug_dictionary_at(program->arena, &program->local_numbers, key, sizeof key);
    if (!*number) {
        UG_PUSH(program->arena, program->locals, object);
        *number = (uint32_t)program->locals.count;
    }
    UG_PUSH(program->arena, body->slots, (struct ug_slot){.object = *number - 1});
    return (uint32_t)body->slots.count - 1;
}
