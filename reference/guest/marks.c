#include "reference/guest/marks.h"

#include "reference/exec/tags.h"
#include "reference/guest/arithmetic.h"
#include "reference/guest/filler.h"
#include "reference/guest/heap.h"
#include "reference/guest/shadow.h"
#include "reference/guest/survey.h"
#include "reference/number/function.h"

/* A mark lies clear of the plugin's tags and a survey's kinds, and counts as a pair so that the
 * shadow asks for its parts. */
enum { SHIFT = 4 };

/* Names the source of a copy that went into no area. */
static struct {
    const char *to;
    uint64_t size, offset;
    struct ug_area area;
} latest;

static ug_tag tag_of(ug_tag mark)
{
    return mark ? UG_PAIR_BIT | mark << SHIFT : 0;
}

static ug_tag mark_of(ug_tag tag)
{
    return ug_is_pair(tag) ? (tag & ~UG_PAIR_BIT) >> SHIFT : 0;
}

static ug_tag join(struct ug_numbers *n, ug_tag low, ug_tag high, unsigned size)
{
    if (!ug_is_mark(low | high))
        return ug_survey_tagging.join(n, low, high, size);
    return tag_of(ug_mark_tagging.join(n, mark_of(low), mark_of(high), size));
}

static ug_tag part(const struct ug_numbers *n, ug_tag tag, unsigned at, unsigned size)
{
    return tag_of(ug_mark_tagging.part(n, mark_of(tag), at, size));
}

static ug_tag overlay(struct ug_numbers *n, ug_tag word, unsigned at, unsigned size, ug_tag tag)
{
    if (!ug_is_mark(word | tag))
        return ug_survey_tagging.overlay(n, word, at, size, tag);
    return tag_of(ug_mark_tagging.overlay(n, mark_of(word), at, size, mark_of(tag)));
}

const struct ug_tagging ug_host_mark_tagging = {.join = join, .part = part, .overlay = overlay};

/* The bits of the bytes that nothing has written or read. */
static uint64_t untouched_bits(ug_tag mark)
{
    uint64_t bits = 0;
    for (unsigned at = 0; at < 8 && !(mark >> UG_MARK_SHIFT); at++)
        bits |= (mark >> at & 1 ? 0xffULL : 0) << 8 * at;
    return bits;
}

void ug_open_marks(void)
{
    ug_guest.follows_unwritten = ug_guest_machine()->audience.follower;
    ug_guest.follows_marks = ug_guest.follows_unwritten && ug_guest.brief.job;
    __ulp_unset = ug_guest.follows_unwritten ? tag_of(UG_MARKED_BYTES) : 0;
}

void ug_download_marks(char *to, const struct ug_reached *source, uint64_t size, unsigned step)
{
    latest = (__typeof__(latest)){to, size, source->offset, source->storage->area};
    for (uint64_t k = 0; k < size; k += step) {
        struct ug_cell cell = ug_peek(ug_guest_machine(), source->storage, source->at + k, step);
        uint64_t untouched = cell.tag ? untouched_bits(cell.tag) : 0;
        uint64_t filler = UG_HOOK_FILLER >> (uintptr_t)(to + k) % 4 * 8;
        cell = (struct ug_cell){(cell.bits & ~untouched) | (filler & untouched), tag_of(cell.tag)};
        /* Filler in the heap needs no tag, which would slow its page. Otherwise the shadow must
         * see the word as it was, or the marks of its other bytes would lapse. */
        if (step == 4 && cell.tag == tag_of(UG_MARKED_WORD) && ug_is_heaps(to))
            ug_shadow_clear(to + k, step);
        else
            ug_marked_store(to + k, step, cell);
        memcpy(to + k, &cell.bits, step);
    }
}

static ug_tag all_bytes(unsigned size)
{
    return (1U << UG_MIN(size, 8U)) - 1;
}

/* That of bytes with this tag. */
static ug_tag mark_at(const void *address, unsigned size, ug_tag tag)
{
    return tag ? mark_of(tag) : ug_is_filler(address, UG_MIN(size, 8U)) ? all_bytes(size) : 0;
}

/* In a case, what the device never wrote comes to the host as filler, and goes back as zeros. */
struct ug_cell ug_marked_for_device(const char *at, unsigned size)
{
    struct ug_cell cell = ug_shadow_load(at, size);
    if (!ug_guest.follows_unwritten)
        return (struct ug_cell){cell.bits};
    ug_tag mark = mark_at(at, size, cell.tag);
    return (struct ug_cell){cell.bits & ~(ug_guest.follows_marks ? untouched_bits(mark) : 0),
                            mark ? mark : ug_survey_mark(cell.tag)};
}

void ug_marked_store(void *address, unsigned size, struct ug_cell cell)
{
    char *word = (char *)address - (uintptr_t)address % 4;
    /* The rest of the word stays unwritten. In a program that would slow its whole page. */
    if (size < 4 && ug_guest.follows_marks && ug_is_filler(word, 4))
        ug_shadow_store(word, 4, (struct ug_cell){UG_HOOK_FILLER, tag_of(UG_MARKED_WORD)});
    cell.tag = ug_is_mark(cell.tag) ? cell.tag : ug_surveyed(cell.tag);
    ug_shadow_store(address, size, cell);
    if (!cell.tag && ug_guest.follows_unwritten)
        ug_vouch_for_store(address, size, cell.bits);
}

/* Where a value lies, as far as that is known. */
static struct ug_area area_of(const void *address, unsigned size, uint64_t *offset)
{
    struct ug_area area = {{.size = size}, .base = (uintptr_t)address, .is_local = true};
    bool is_known = ug_area_around(address, &area);
    *offset = (uintptr_t)address - area.base;
    if (is_known || (uintptr_t)address - (uintptr_t)latest.to >= latest.size)
        return area;
    *offset = (const char *)address - latest.to + latest.offset;
    return latest.area;
}

ug_tag ug_marked_load(struct ug_hook_site *site, const void *address, uint8_t type, ug_tag tag)
{
    unsigned size = ug_size_of_hook(type);
    ug_tag mark = ug_guest.follows_unwritten ? mark_at(address, size, tag) : 0;
    if (!mark || mark >> UG_MARK_SHIFT)
        return tag_of(mark);
    uint64_t offset;
    struct ug_area area = area_of(address, size, &offset);
    ug_guest.line.site = ug_line_of(ug_statement_of(site));
    return tag_of(UG_FOLLOW(ug_guest_machine()->audience, loaded, 0, mark, &area, offset, size));
}

/* A value that is marked only in part holds padding, or is a bit field that is being set. */
static ug_tag whole_mark(uint8_t type, ug_tag tag)
{
    ug_tag whole = all_bytes(ug_size_of_hook(type));
    return (mark_of(tag) & whole) == whole ? mark_of(tag) | UG_MARKED_BYTES : 0;
}

/* Bits are set one at a time in words that are otherwise unwritten, so only truth values count. */
static bool survives(const struct ug_host_operation *operation, struct ug_cell own,
                     struct ug_cell other)
{
    if (operation->kind == UG_DOES_FUNCTION && operation->mode == UG_FN_MUL)
        return other.bits || ug_is_mark(other.tag);
    if (operation->kind != UG_DOES_BITS)
        return true;
    bool is_overridden =
        !ug_is_mark(other.tag) &&
        (strcmp(operation->name, "or") == 0 ? other.bits
                                            : strcmp(operation->name, "and") == 0 && !other.bits);
    return own.bits <= 1 && other.bits <= 1 && !is_overridden;
}

ug_tag ug_marked_operation(const struct ug_hook_site *site,
                           const struct ug_host_statement *statement, const struct ug_cell x[3])
{
    const struct ug_audience *audience = &ug_guest_machine()->audience;
    ug_tag mark = 0;
    for (int k = 0; k < 3 && !mark; k++)
        if (ug_is_mark(x[k].tag) && survives(statement->operation, x[k], x[!k]))
            mark = whole_mark(site->from, x[k].tag);
    if (!mark)
        return 0;
    ug_guest.line.site = ug_line_of(statement);
    if (!site->decides)
        return tag_of(UG_FOLLOW(*audience, stored, 0, mark));
    UG_FOLLOW(*audience, matters, 0, mark, "decides a branch");
    return 0;
}

/* What a case prints is no output of it. */
static bool prints_matter(void)
{
    return ug_guest.follows_unwritten && !ug_guest.brief.job;
}

void ug_marked_output(uint8_t type, ug_tag tag)
{
    ug_tag mark = prints_matter() ? whole_mark(type, tag) : 0;
    if (!mark)
        return;
    ug_guest.line.site = ug_callers_line();
    UG_FOLLOW(ug_guest_machine()->audience, matters, 0, mark, "reaches the program's output");
}

void ug_marked_block_output(struct ug_hook_site *site, uint8_t type, const char *at, uint64_t size)
{
    unsigned step = ug_size_of_hook(type);
    ug_tag tag = 0;
    for (uint64_t k = 0; prints_matter() && type <= UG_HOOK_DOUBLE && k + step <= size && !tag;
         k += step)
        tag = ug_marked_load(site, at + k, type, ug_shadow_load(at + k, step).tag);
    ug_marked_output(type, tag);
}
