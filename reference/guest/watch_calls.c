/* reference/guest/watch_calls.c: records the first calls of host functions, and what they read and
 * write. The twin must have been built to hook their calls. */
#include <link.h>

#include "reference/guest/accesses.h"
#include "reference/guest/shadow.h"
#include "reference/guest/watch.h"
#include "reference/ptx/mangling.h"

enum { MOST_CALLS = 1 << 16, MOST_POINTERS = 64 };
/* Of the call that is under way, until it is known whether it is kept. */
enum { PENDING_SHIFT = 4, PENDING = (UG_BYTE_READ | UG_BYTE_WRITTEN) << PENDING_SHIFT };

struct byte_range {
    uint64_t start, end;
};

struct watched_function {
    unsigned depth;
    bool is_open, is_finished;
    uint64_t launches;  /* before the open call */
    size_t heap_blocks; /* likewise, among its memory */
    struct byte_range used[MOST_POINTERS];
    struct ug_dictionary own_globals; /* the words that it wrote itself */
};

/* The program's static data, and what that held at the start. */
struct segment {
    uint64_t start, size, initialised;
    const uint8_t *first_bytes;
};

static UG_LIST(struct watched_function) functions; /* in step with the account's calls */
static UG_LIST(struct segment) segments;
static unsigned open_calls;

static const uint8_t *bytes_at(uint64_t address)
{
    return (const uint8_t *)address; // NOLINT(performance-no-int-to-ptr)
}

static struct ug_seen_calls *calls_of(const struct watched_function *function)
{
    return &ug_guest.account.seen.calls.items[function - functions.items];
}

UG_UNSANITIZED static void use_global(struct watched_function *function, struct byte_range use,
                                      bool writes)
{
    UG_EACH (segment, segments)
        for (uint64_t at = use.start; at < use.end && at - segment->start < segment->size; at++) {
            uint64_t word = at / 4, offset = at - segment->start;
            uint8_t first = offset < segment->initialised ? segment->first_bytes[offset] : 0;
            if (writes)
                *ug_dictionary_at(&ug_guest.arena, &function->own_globals, &word, sizeof word) = 1;
            else if (*bytes_at(at) != first)
                calls_of(function)->reads_globals |=
                    !ug_dictionary_get(&function->own_globals, &word, sizeof word);
        }
}

UG_UNSANITIZED static void use_memory(struct watched_function *function, struct byte_range use,
                                      bool writes)
{
    struct ug_seen_memories all = calls_of(function)->memory;
    struct ug_seen_memory *memory = ug_seen_at(all, use.start);
    if (!memory || use.end - memory->address > memory->size) {
        if (!calls_of(function)->reads_globals)
            use_global(function, use, writes);
        return;
    }
    uint64_t start = use.start - memory->address, end = use.end - memory->address;
    struct byte_range *used = &function->used[memory - all.items];
    *used = (struct byte_range){UG_MIN(used->start, start), UG_MAX(used->end, end)};
    for (uint64_t at = start; at < end; at++) {
        uint8_t *uses = &memory->uses[at];
        bool is_input = !writes && !(*uses & UG_BYTE_WRITTEN << PENDING_SHIFT);
        function->is_finished |=
            *uses & UG_BYTE_WRITTEN || (is_input && calls_of(function)->kept &&
                                        *bytes_at(memory->address + at) != memory->before[at]);
        *uses |= (writes ? UG_BYTE_WRITTEN : is_input ? UG_BYTE_READ : 0) << PENDING_SHIFT;
    }
}

static void hear_touch(const void *address, uint64_t size, bool writes)
{
    struct byte_range use = {(uintptr_t)address, (uintptr_t)address + size};
    for (size_t k = 0; open_calls && k < functions.count; k++)
        if (functions.items[k].is_open && !functions.items[k].is_finished)
            use_memory(&functions.items[k], use, writes);
}

/* All that is known to lie around a pointer; empty if nothing is. */
static struct byte_range stretch_around(const struct ug_hook_value *pointer)
{
    uint64_t start = pointer->bits, size = pointer->extent;
    bool is_known = size != UINT64_MAX ||
                    (ug_guest.tenant.bounds && ug_guest.tenant.bounds(&start, &size)) ||
                    ug_block_around(&start, &size);
    return is_known ? (struct byte_range){start, start + size} : (struct byte_range){0};
}

static void keep_memory(struct ug_seen_calls *calls, const struct ug_host_call *call)
{
    struct byte_range found[MOST_POINTERS] = {0};
    for (uint32_t k = 0; k < call->count; k++) {
        if (call->x[k].type != UG_HOOK_POINTER || !call->x[k].bits)
            continue;
        struct byte_range around = stretch_around(&call->x[k]), *same = found;
        while (same < found + MOST_POINTERS - 1 && same->end && same->end != around.end)
            same++;
        if (same->end != around.end || around.start < same->start)
            *same = around;
    }
    for (const struct byte_range *each = found; each < found + MOST_POINTERS && each->end; each++) {
        struct ug_seen_memory memory = {NULL, each->start, each->end - each->start};
        if (!memory.size || !ug_keep_memory(&memory, bytes_at(memory.address)))
            continue;
        memset(memory.uses, UG_BYTE_WAS_SET | UG_BYTE_IS_SET, memory.size);
        UG_PUSH(&ug_guest.arena, calls->memory, memory);
    }
}

static enum ug_type type_of(const struct ug_hook_value *value)
{
    return value->type <= UG_HOOK_DOUBLE ? (enum ug_type)value->type : UG_TYPE_COUNT;
}

static const char *name_of(const char *symbol)
{
    return ug_source_name(&ug_guest.arena, (struct ug_lexeme){symbol, (uint32_t)strlen(symbol)},
                          false);
}

UG_UNSANITIZED static struct ug_hook_value member_of(const struct ug_hook_value *whole,
                                                     const struct ug_watched_member *member)
{
    bool is_pointer = member->type == UG_TYPE_COUNT;
    struct ug_hook_value value = {.type = is_pointer ? UG_HOOK_POINTER : (uint8_t)member->type,
                                  .extent = UINT64_MAX};
    for (size_t k = is_pointer ? sizeof(void *) : (size_t)ug_types[member->type].size; k--;)
        value.bits = value.bits << 8 | *bytes_at(whole->bits + member->offset + k);
    return value;
}

/* The call, with the members that the brief names in place of their structs. */
static struct ug_host_call flatten(const struct ug_host_call *call, const char *name,
                                   struct ug_hook_value values[MOST_POINTERS])
{
    struct ug_host_call flat = *call;
    flat.x = values;
    flat.count = 0;
    for (uint32_t k = 0; k < call->count && flat.count < MOST_POINTERS; k++) {
        uint32_t before = flat.count;
        bool has_address = call->x[k].type >= UG_HOOK_POINTER && call->x[k].bits &&
                           ug_is_hosts(bytes_at(call->x[k].bits));
        UG_EACH (member, ug_guest.brief.watched_members)
            if (has_address && member->argument == k && member->arity == call->count &&
                flat.count < MOST_POINTERS && strcmp(member->function, name) == 0)
                values[flat.count++] = member_of(&call->x[k], member);
        if (flat.count == before)
            values[flat.count++] = call->x[k];
    }
    return flat;
}

static struct watched_function *function_of(const struct ug_host_call *given)
{
    struct ug_hook_value values[MOST_POINTERS];
    struct ug_arena *arena = &ug_guest.arena;
    const char *symbol = given->site->operation;
    UG_EACH (function, functions)
        if (strcmp(calls_of(function)->symbol, symbol) == 0)
            return function;
    const char *name = name_of(symbol);
    const struct ug_host_call flat = flatten(given, name, values), *call = &flat;
    struct ug_seen_calls calls = {name, symbol, .declared_arity = given->count, call->count,
                                  .types = UG_NEW(arena, enum ug_type, call->count)};
    for (uint32_t k = 0; k < call->count; k++)
        calls.types[k] = type_of(&call->x[k]);
    keep_memory(&calls, call);
    UG_PUSH(arena, ug_guest.account.seen.calls, calls);
    return UG_PUSH(arena, functions, (struct watched_function){0});
}

static bool uses_same_memory(const struct ug_seen_calls *calls, const struct ug_host_call *call)
{
    for (uint32_t k = 0; calls->kept && k < call->count; k++)
        if (call->x[k].type == UG_HOOK_POINTER &&
            ug_seen_at(calls->memory, call->x[k].bits) !=
                ug_seen_at(calls->memory, calls->arguments.items[k]))
            return false;
    return true;
}

static size_t count_heap_blocks(const struct ug_seen_calls *calls)
{
    size_t count = 0;
    UG_EACH (memory, calls->memory)
        count += ug_block_around(&(uint64_t){memory->address}, &(uint64_t){0});
    return count;
}

static void before_call(const struct ug_host_call *given)
{
    struct watched_function *function = function_of(given);
    struct ug_seen_calls *calls = calls_of(function);
    if (function->depth++)
        return;
    calls->count++;
    struct ug_hook_value values[MOST_POINTERS];
    const struct ug_host_call flat = flatten(given, calls->name, values), *call = &flat;
    function->is_finished |=
        calls->kept == MOST_CALLS || call->count != calls->arity || !uses_same_memory(calls, call);
    if (function->is_finished)
        return;
    for (uint32_t k = 0; k < call->count; k++)
        UG_PUSH(&ug_guest.arena, calls->arguments, call->x[k].bits);
    for (size_t k = 0; k < calls->memory.count; k++)
        function->used[k] = (struct byte_range){UINT64_MAX, 0};
    function->launches = ug_guest.account.run.facts.launches;
    function->heap_blocks = count_heap_blocks(calls);
    function->is_open = true;
    open_calls++;
}

UG_UNSANITIZED static void settle(struct ug_seen_memory *memory, struct byte_range used,
                                  bool is_kept)
{
    for (uint64_t at = used.start; at < used.end; at++) {
        uint8_t uses = is_kept ? (memory->uses[at] & PENDING) >> PENDING_SHIFT : 0;
        memory->uses[at] = (memory->uses[at] & ~PENDING) | uses;
        if (uses & UG_BYTE_WRITTEN)
            memory->after[at] = *bytes_at(memory->address + at);
    }
}

/* As where a vector has grown, or two arrays have changed places. */
static bool has_moved_pointers(const struct ug_seen_calls *calls, const struct ug_host_call *call)
{
    struct ug_hook_value values[MOST_POINTERS];
    const struct ug_host_call flat = flatten(call, calls->name, values);
    const uint64_t *before = calls->arguments.items + calls->arguments.count - calls->arity;
    for (uint32_t k = 0; k < UG_MIN(flat.count, calls->arity); k++)
        if (values[k].type == UG_HOOK_POINTER && values[k].bits != before[k])
            return true;
    return false;
}

static void after_call(const struct ug_host_call *call)
{
    struct watched_function *function = function_of(call);
    struct ug_seen_calls *calls = calls_of(function);
    if (--function->depth || !function->is_open)
        return;
    function->is_open = false;
    open_calls--;
    calls->launches |= function->launches != ug_guest.account.run.facts.launches;
    /* It may have freed what it was given. */
    function->is_finished |= calls->launches || function->heap_blocks != count_heap_blocks(calls) ||
                             has_moved_pointers(calls, call);
    UG_EACH (memory, calls->memory)
        settle(memory, function->used[memory - calls->memory.items], !function->is_finished);
    if (function->is_finished || calls->kept++)
        return;
    calls->result_type = type_of(call->result);
    calls->result = call->result->bits;
}

const struct ug_known_call *ug_watched_call(const char *symbol)
{
    static const struct ug_known_call watched = {"", before_call, after_call};
    struct ug_strings names = ug_guest.brief.watched_functions;
    return names.count && ug_strings_have(names, name_of(symbol)) ? &watched : NULL;
}

/* The program comes first. */
UG_UNSANITIZED static int note_segments(struct dl_phdr_info *object, UG_UNUSED size_t size,
                                        UG_UNUSED void *context)
{
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
         part++) {
        uint64_t start = object->dlpi_addr + part->p_vaddr;
        if (part->p_type == PT_LOAD && part->p_flags & PF_W)
            UG_PUSH(&ug_guest.arena, segments,
                    (struct segment){start, part->p_memsz, part->p_filesz,
                                     ug_copy(&ug_guest.arena, bytes_at(start), part->p_filesz)});
    }
    return 1;
}

void ug_watch_calls(void)
{
    dl_iterate_phdr(note_segments, NULL);
    ug_guest.hears_touch = hear_touch;
    memset(__ulp_pages, 1, sizeof __ulp_pages);
}
