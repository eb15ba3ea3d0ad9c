#include "reference/guest/filler.h"

#include <wchar.h>

#include "reference/guest/areas.h"
#include "reference/guest/shadow.h"

/* It means nothing else in a checked run. */
enum { VOUCHED = UG_TAG_FLOAT };
enum { KEPT_VARIABLES = 256, DEEPEST_STACK = 128 << 20 };

/* Only for their names, so one that is lost or stale does little harm. */
static __thread struct {
    struct kept_variable {
        struct ug_hook_object object;
        uint64_t time;
    } variables[KEPT_VARIABLES];
    uint64_t time;
} filled __attribute__((tls_model("initial-exec")));

static char *word_of(const void *address)
{
    return (char *)address - (uintptr_t)address % 4;
}

UG_UNSANITIZED static uint32_t bits_of(const char *word)
{
    return *(const ug_word *)word;
}

void ug_fill_variable(char *start, uint64_t size, const char *name, uint64_t element_size)
{
    char *first = word_of(start + 3), *end = word_of(start + size);
    if (first < end)
        wmemset((wchar_t *)first, (wchar_t)UG_HOOK_FILLER, (end - first) / 4);
    uintptr_t at = (uintptr_t)start;
    filled.variables[(at * 0x9e3779b97f4a7c15 >> 32) % KEPT_VARIABLES] =
        (struct kept_variable){{at, at + size, name, element_size}, ++filled.time};
}

bool ug_area_around(const void *address, struct ug_area *area)
{
    const struct ug_heap_block *block = ug_block_holding(address, 1);
    const struct kept_variable *latest = NULL;
    for (size_t k = 0; !block && k < KEPT_VARIABLES; k++) {
        const struct kept_variable *each = &filled.variables[k];
        if ((uintptr_t)address >= each->object.start && (uintptr_t)address < each->object.end &&
            (!latest || each->time > latest->time))
            latest = each;
    }
    if (block || latest)
        *area = block ? ug_area_of_block(block) : ug_area_of_variable(&latest->object);
    return block || latest;
}

static bool is_untagged_filler(const char *word)
{
    return bits_of(word) == UG_HOOK_FILLER && !ug_shadow_load(word, 4).tag;
}

/* Anywhere else it may be a file's that is mapped. */
static bool is_ever_filled(const void *address)
{
    return ug_is_heaps(address) ||
           (uintptr_t)address - (uintptr_t)__builtin_frame_address(0) < DEEPEST_STACK;
}

bool ug_is_filler(const void *address, unsigned size)
{
    return is_untagged_filler(word_of(address)) &&
           is_untagged_filler(word_of((const char *)address + size - 1)) && is_ever_filled(address);
}

static void vouch(char *word)
{
    ug_shadow_store(word, 4, (struct ug_cell){UG_HOOK_FILLER, VOUCHED});
}

void ug_vouch_for_store(void *address, unsigned size, uint64_t bits)
{
    for (unsigned done = 0, part; done < size && done < sizeof bits; done += part) {
        char *at = (char *)address + done, *word = word_of(at);
        part = UG_MIN(size - done, (unsigned)(word + 4 - at));
        uint32_t mask = UINT32_MAX >> (32 - 8 * part) << 8 * (at - word);
        uint32_t stored = (uint32_t)(bits >> 8 * done) << 8 * (at - word);
        if (((bits_of(word) & ~mask) | (stored & mask)) == UG_HOOK_FILLER &&
            (part == 4 || !ug_is_pair(ug_shadow_load(word, 4).tag)))
            vouch(word);
    }
}

void ug_vouch_for_copy(char *to, const char *from, uint64_t size)
{
    unsigned tail = UG_MIN((uintptr_t)(to + size) % 4, size);
    uint64_t bits = 0;
    if (!tail || !ug_guest.follows_unwritten)
        return;
    memcpy(&bits, from + size - tail, tail);
    ug_vouch_for_store(to + size - tail, tail, bits);
}

void ug_vouch_for_all(char *start, uint64_t size)
{
    for (char *word = word_of(start); ug_guest.follows_unwritten && word < start + size; word += 4)
        if (is_untagged_filler(word))
            vouch(word);
}
