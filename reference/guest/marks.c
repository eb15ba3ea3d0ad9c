#include "reference/guest/marks.h"

#include "reference/exec/tags.h"
#include "reference/guest/areas.h"
#include "reference/guest/arithmetic.h"
#include "reference/guest/shadow.h"
#include "reference/number/function.h"

/* A tag lapses when its bits change, which is all that shows a library's store. So unwritten bytes
 * hold what hardly any would store. As floats they are tiny. */
#define FILLER 0x1d1d1d1d1d1d1d1dULL

/* A mark lies clear of the plugin's tags and a survey's kinds, and counts as a pair so that the
 * shadow asks for its parts. */
enum { SHIFT = 4 };
enum { LARGEST_MARKED = 256 << 20 };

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
    return tag_of(ug_mark_tagging.join(n, mark_of(low), mark_of(high), size));
}

static ug_tag part(const struct ug_numbers *n, ug_tag tag, unsigned at, unsigned size)
{
    return tag_of(ug_mark_tagging.part(n, mark_of(tag), at, size));
}

static ug_tag overlay(struct ug_numbers *n, ug_tag word, unsigned at, unsigned size, ug_tag tag)
{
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

void ug_mark_unwritten(void *start, uint64_t size)
{
    if (size > LARGEST_MARKED)
        return;
    memset(start, (uint8_t)FILLER, size);
    for (uint64_t at = 0; at + 4 <= size; at += 4)
        ug_shadow_store((char *)start + at, 4,
                        (struct ug_cell){(uint32_t)FILLER, tag_of(UG_MARKED_WORD)});
}

void ug_download_marks(char *to, const struct ug_reached *source, uint64_t size, unsigned step)
{
    latest = (__typeof__(latest)){to, size, source->offset, source->storage->area};
    for (uint64_t k = 0; k < size; k += step) {
        struct ug_cell cell = ug_peek(ug_guest_machine(), source->storage, source->at + k, step);
        uint64_t untouched = cell.tag ? untouched_bits(cell.tag) : 0;
        cell = (struct ug_cell){(cell.bits & ~untouched) | (FILLER & untouched), tag_of(cell.tag)};
        /* The shadow must see the word as it was, or the marks of its other bytes would lapse. */
        ug_shadow_store(to + k, step, cell);
        memcpy(to + k, &cell.bits, step);
    }
}

struct ug_cell ug_marked_for_device(struct ug_cell cell)
{
    ug_tag mark = mark_of(cell.tag);
    return (struct ug_cell){cell.bits & ~untouched_bits(mark), mark};
}

ug_tag ug_marked_load(struct ug_hook_site *site, const void *address, ug_tag tag)
{
    static const struct ug_area unknown = {{"a copy on the host"}};
    if (!mark_of(tag))
        return 0;
    unsigned size = ug_size_of_hook(site->type);
    const struct ug_area *holder = ug_area_holding(address);
    uint64_t offset = (uintptr_t)address - (holder ? holder->base : (uintptr_t)latest.to);
    struct ug_area area = holder ? *holder : offset < latest.size ? latest.area : unknown;
    if (!holder && offset < latest.size) {
        offset += latest.offset;
    } else if (!holder) {
        offset = 0;
        area.object.size = size;
    }
    ug_guest.line.site = ug_line_of(ug_statement_of(site));
    return tag_of(
        UG_FOLLOW(ug_guest_machine()->audience, loaded, 0, mark_of(tag), &area, offset, size));
}

/* A value that is marked only in part holds padding, or is a bit field that is being set. */
ug_tag ug_marked_operation(const struct ug_hook_site *site,
                           const struct ug_host_statement *statement, const struct ug_cell x[3])
{
    const struct ug_host_operation *operation = statement->operation;
    ug_tag whole = (1U << UG_MIN(ug_size_of_hook(site->from), 8U)) - 1, mark = 0;
    bool multiplies = operation->kind == UG_DOES_FUNCTION && operation->mode == UG_FN_MUL;
    for (int k = 0; k < 3 && !mark && operation->kind != UG_DOES_BITS; k++)
        if ((mark_of(x[k].tag) & whole) == whole && !(multiplies && !x[!k].bits))
            mark = mark_of(x[k].tag) | UG_MARKED_BYTES;
    if (!mark || operation->kind != UG_DOES_COMPARISON)
        return tag_of(mark);
    ug_guest.line.site = ug_line_of(statement);
    UG_FOLLOW(ug_guest_machine()->audience, matters, 0, mark, "decides a comparison");
    return 0;
}
