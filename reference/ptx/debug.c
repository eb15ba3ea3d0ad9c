/* reference/ptx/debug.c: the names and sizes of variables, from the DWARF that nvcc -G emits.
 * PTX keeps all of a function's locals in one array, and only DWARF says where each one ends. */
#include "reference/ptx/module.h"

enum { TAG_ARRAY = 1, TAG_POINTER = 15, TAG_REFERENCE = 16, TAG_SUBRANGE = 33, TAG_RVALUE = 66 };
enum { TAG_PARAMETER = 5, TAG_MEMBER = 13, TAG_FUNCTION = 46, TAG_VARIABLE = 52 };
enum { AT_LOCATION = 2, AT_NAME = 3, AT_START = 17, AT_ORIGIN = 49, AT_LINE = 59, AT_TYPE = 73 };
enum { AT_SIZE = 11, AT_UPPER_BOUND = 47, AT_COUNT = 55, AT_MEMBER_LOCATION = 56 };
enum { FORM_BLOCK2 = 3, FORM_BLOCK4 = 4, FORM_BLOCK = 9, FORM_BLOCK1 = 10 };
enum { FORM_STRING = 8, FORM_SDATA = 13, FORM_UDATA = 15, FORM_COUNT = 26 };
enum {
    OP_ADDRESS = 3,
    OP_PLUS = 35,
    OP_REGISTER = 144,
    UNIT_HEADER_BYTES = 11,
    MAX_TYPE_DEPTH = 32
};

/* A section's bytes. Where it names a symbol, they hold that symbol's place in `names`. */
struct section {
    UG_LIST(uint8_t) bytes;
    UG_LIST(struct ug_lexeme) names;
    size_t at;
};

struct debug_entry {
    uint64_t at; /* in the section */
    uint64_t tag, size, count, type, origin, offset, line;
    uint64_t reg; /* the letters of its name, the last one lowest */
    bool moves;   /* between registers, by a list that is not kept */
    const char *name;
    struct ug_lexeme symbol, start;
};

struct debug_entries {
    UG_LIST(struct debug_entry) list;
};

static void put_value(struct ug_arena *arena, struct section *section, uint64_t value, int width)
{
    for (int i = 0; i < width; i++)
        if (section->bytes.count < section->bytes.capacity)
            section->bytes.items[section->bytes.count++] = (uint8_t)(value >> 8 * i);
        else
            UG_PUSH(arena, section->bytes, (uint8_t)(value >> 8 * i));
}

/* Nearly all of a section, which may have megabytes, is small decimal numbers and commas. */
static const char *read_decimals(struct ug_arena *arena, struct section *section, const char *at,
                                 int width)
{
    for (;;) {
        const char *end = at;
        uint64_t value = 0;
        for (; *end >= '0' && *end <= '9'; end++)
            value = 10 * value + (uint64_t)(*end - '0');
        if (end == at || (*end != ',' && *end != '\n') || (*at == '0' && end > at + 1))
            return at;
        put_value(arena, section, value, width);
        at = end + 1;
    }
}

static struct section read_section(struct ug_arena *arena, const char *text)
{
    struct section section = {0};
    int width = 1;
    for (struct ug_lexer lexer = ug_lex(text);;) {
        uint64_t value;
        enum ug_type type;
        const char *rest = read_decimals(arena, &section, lexer.token.text, width);
        lexer = rest == lexer.token.text ? lexer : ug_lex(rest);
        if (ug_at_end(&lexer) || lexer.token.text[0] == '}')
            break;
        if (ug_take_number(&lexer, &value) == UG_NOT_A_NUMBER) {
            struct ug_lexeme word = ug_take(&lexer);
            if (word.text[0] == ',')
                continue;
            if (word.text[0] == '+' || word.text[0] == '-') {
                ug_take(&lexer);
                continue;
            }
            if (word.text[0] == '.' && ug_ptx_type(word, &type)) {
                width = ug_types[type].size;
                continue;
            }
            value = section.names.count;
            UG_PUSH(arena, section.names, word);
        }
        put_value(arena, &section, value, width);
    }
    put_value(arena, &section, 0, 1);
    return section;
}

static uint64_t take_fixed(struct section *section, int size)
{
    uint64_t value = 0;
    for (int i = 0; i < size && section->at < section->bytes.count; i++)
        value |= (uint64_t)section->bytes.items[section->at++] << 8 * i;
    return value;
}

static uint64_t take_varying(struct section *section)
{
    uint64_t value = 0, byte = 0x80;
    for (int shift = 0; byte & 0x80; shift += 7) {
        byte = take_fixed(section, 1);
        value |= shift < 64 ? (byte & 0x7f) << shift : 0;
    }
    return value;
}

/* A block gives its length, and is left to be read. */
static uint64_t take_form(struct section *info, uint64_t form)
{
    static const uint8_t sizes[FORM_COUNT] = {
        [1] = 8,  [3] = 2,  [4] = 4,  [5] = 2,  [6] = 4,  [7] = 8,  [10] = 1, [11] = 1,
        [12] = 1, [14] = 4, [16] = 8, [17] = 1, [18] = 2, [19] = 4, [20] = 8, [23] = 4};
    if (form == FORM_SDATA || form == FORM_UDATA || form == FORM_BLOCK)
        return take_varying(info);
    while (form == FORM_STRING && take_fixed(info, 1))
        continue;
    return take_fixed(info, form < FORM_COUNT ? sizes[form] : 0);
}

static void take_location(struct section info, struct debug_entry *entry, size_t end)
{
    uint64_t op = take_fixed(&info, 1);
    if (op == OP_PLUS)
        entry->offset = take_varying(&info);
    entry->reg = op == OP_REGISTER ? take_varying(&info) : 0;
    if (op != OP_ADDRESS)
        return;
    uint64_t name = take_fixed(&info, 8);
    if (name < info.names.count)
        entry->symbol = info.names.items[name];
    if (info.at < end && take_fixed(&info, 1) == OP_PLUS)
        entry->offset = take_varying(&info);
}

/* `layout` is at the entry's abbreviation: a tag, a flag, then pairs of attribute and form. */
static struct debug_entry take_entry(struct section *info, struct section layout)
{
    struct debug_entry entry = {.tag = take_varying(&layout)};
    take_fixed(&layout, 1);
    for (uint64_t attribute; (attribute = take_varying(&layout));) {
        uint64_t form = take_varying(&layout);
        if (attribute == AT_NAME && form == FORM_STRING && info->at < info->bytes.count)
            entry.name = (const char *)info->bytes.items + info->at;
        uint64_t value = take_form(info, form);
        if (form == FORM_BLOCK || form == FORM_BLOCK1 || form == FORM_BLOCK2 ||
            form == FORM_BLOCK4) {
            size_t end = info->at + UG_MIN(value, info->bytes.count - info->at);
            if (attribute == AT_LOCATION || attribute == AT_MEMBER_LOCATION)
                take_location(*info, &entry, end);
            info->at = end;
        } else if (attribute == AT_LOCATION) {
            entry.moves = true;
        }
        if (attribute == AT_START && value < info->names.count)
            entry.start = info->names.items[value];
        entry.line = attribute == AT_LINE ? value : entry.line;
        entry.size = attribute == AT_SIZE ? value : entry.size;
        entry.type = attribute == AT_TYPE ? value : entry.type;
        entry.origin = attribute == AT_ORIGIN ? value : entry.origin;
        if (attribute == AT_COUNT || attribute == AT_UPPER_BOUND)
            entry.count = value + (attribute == AT_UPPER_BOUND);
    }
    return entry;
}

static struct debug_entries read_entries(struct ug_arena *arena, const struct ug_module *module)
{
    struct section layouts = read_section(arena, module->debug_abbrev);
    struct section info = read_section(arena, module->debug_info);
    struct ug_dictionary layout_at = {0};
    for (uint64_t code; (code = take_varying(&layouts));) {
        *ug_dictionary_at(arena, &layout_at, &code, sizeof code) = (uint32_t)layouts.at;
        take_varying(&layouts);
        take_fixed(&layouts, 1);
        for (uint64_t attribute = 1; attribute; take_varying(&layouts))
            attribute = take_varying(&layouts);
    }
    struct debug_entries entries = {0};
    for (info.at = UNIT_HEADER_BYTES; info.at < info.bytes.count;) {
        uint64_t offset = info.at, code = take_varying(&info);
        if (!code)
            continue;
        layouts.at = ug_dictionary_get(&layout_at, &code, sizeof code);
        if (!layouts.at)
            break;
        struct debug_entry entry = take_entry(&info, layouts);
        entry.at = offset;
        UG_PUSH(arena, entries.list, entry);
    }
    return entries;
}

static const struct debug_entry *entry_at(const struct debug_entries *entries, uint64_t offset)
{
    const struct debug_entry *entry = entries->list.items;
    for (size_t count = entries->list.count; count > 1; count -= count / 2)
        entry += offset >= entry[count / 2].at ? count / 2 : 0;
    return entry->at == offset ? entry : NULL;
}

/* Its size is 0 where the type does not say. */
static struct ug_object describe(const struct debug_entries *entries,
                                 const struct debug_entry *variable)
{
    uint64_t count = 1;
    const struct debug_entry *type = entry_at(entries, variable->type);
    for (int depth = 0; type && depth < MAX_TYPE_DEPTH; depth++) {
        bool is_pointer =
            type->tag == TAG_POINTER || type->tag == TAG_REFERENCE || type->tag == TAG_RVALUE;
        uint64_t size = is_pointer ? 8 : type->size;
        if (size && type->tag != TAG_ARRAY)
            return (struct ug_object){variable->name, count * size, (uint32_t)size};
        const struct debug_entry *end = entries->list.items + entries->list.count;
        for (const struct debug_entry *range = type + 1;
             type->tag == TAG_ARRAY && range < end && range->tag == TAG_SUBRANGE; range++)
            count *= range->count;
        type = entry_at(entries, type->type);
    }
    return (struct ug_object){variable->name};
}

/* Locals of one name and size are one object, as the number of objects is limited. */
static const char *shared_name(struct ug_program *program, const char *name)
{
    uint32_t *number = ug_dictionary_at(program->arena, &program->name_numbers, name, strlen(name));
    if (!*number) {
        UG_PUSH(program->arena, program->local_names, ug_strdup(program->arena, name));
        *number = (uint32_t)program->local_names.count;
    }
    return program->local_names.items[*number - 1];
}

static struct ug_lexeme register_name(struct ug_arena *arena, uint64_t letters)
{
    char *text = ug_alloc(arena, sizeof letters + 1), *at = text + sizeof letters;
    for (; letters; letters >>= 8)
        *--at = (char)letters;
    return (struct ug_lexeme){at, (uint32_t)strlen(at)};
}

/* Of the struct that a variable is, holds or points to. */
static struct ug_struct_members members_of(struct ug_program *program,
                                           const struct debug_entries *entries,
                                           const struct debug_entry *variable)
{
    const struct debug_entry *type = variable, *end = entries->list.items + entries->list.count;
    struct ug_struct_members members = {0};
    for (int depth = 0; type && type->type && depth < MAX_TYPE_DEPTH; depth++) {
        members.is_pointer |= type->tag == TAG_POINTER;
        type = entry_at(entries, type->type);
    }
    for (const struct debug_entry *member = type ? type + 1 : end;
         member < end && member->tag == TAG_MEMBER; member++)
        if (member->name)
            UG_PUSH(program->arena, members,
                    (struct ug_struct_member){shared_name(program, member->name), member->offset});
    return members;
}

static void list_names(struct ug_module *module, const struct debug_entries *entries)
{
    struct ug_arena *arena = module->program->arena;
    struct ug_lexeme function = {0};
    UG_EACH (entry, entries->list) {
        function = entry->tag == TAG_FUNCTION ? entry->start : function;
        if (!function.length || !entry->name ||
            (entry->tag != TAG_PARAMETER && entry->tag != TAG_VARIABLE) ||
            !(entry->reg || entry->moves || entry->symbol.length))
            continue;
        uint32_t *last =
            ug_dictionary_at(arena, &module->debug_functions, function.text, function.length);
        UG_PUSH(
            arena, module->debug_names,
            (struct ug_debug_name){*last, shared_name(module->program, entry->name),
                                   entry->reg ? register_name(arena, entry->reg) : entry->symbol,
                                   (int)entry->line, members_of(module->program, entries, entry)});
        *last = (uint32_t)module->debug_names.count;
    }
}

void ug_module_read_debug(struct ug_module *module)
{
    if (!module->debug_abbrev || !module->debug_info)
        return;
    struct ug_arena scratch = {0}, *arena = module->program->arena;
    struct debug_entries entries = read_entries(&scratch, module);
    if (module->program->keeps_parsed)
        list_names(module, &entries);
    UG_EACH (entry, entries.list) {
        if (!entry->symbol.length)
            continue;
        const struct debug_entry *origin = entry_at(&entries, entry->origin);
        struct ug_object object = describe(&entries, origin ? origin : entry);
        if (strncmp(entry->symbol.text, "__local_depot", strlen("__local_depot")) != 0) {
            *ug_dictionary_at(arena, &module->debug_element_sizes, entry->symbol.text,
                              entry->symbol.length) = object.element_size;
        } else if (object.size && object.name) {
            uint32_t *last = ug_dictionary_at(arena, &module->debug_depots, entry->symbol.text,
                                              entry->symbol.length);
            object.name = shared_name(module->program, object.name);
            UG_PUSH(arena, module->debug_locals,
                    (struct ug_debug_local){*last, entry->offset, object});
            *last = (uint32_t)module->debug_locals.count;
        }
    }
    ug_arena_free(&scratch);
}
