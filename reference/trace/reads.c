#include "reference/trace/reads.h"

struct element_set {
    size_t first, last, count;
};

static bool has(struct ug_elements_read read, size_t i)
{
    return i < read.extent && read.marks[i];
}

static struct element_set difference(struct ug_elements_read read, struct ug_elements_read other)
{
    struct element_set set = {0};
    for (size_t i = 0; i < read.extent; i++)
        if (has(read, i) && !has(other, i))
            set = (struct element_set){set.count ? set.first : i, i, set.count + 1};
    return set;
}

static bool is_stretch(struct element_set set)
{
    return set.count == set.last - set.first + 1;
}

static const char *element_text(struct ug_arena *arena, const struct ug_buffer *buffer, size_t i)
{
    const char *subscripts = "";
    for (size_t axis = buffer->shape.count; axis > 1; i /= buffer->shape.items[--axis])
        subscripts = ug_format(arena, "[%zu]%s", i % buffer->shape.items[axis - 1], subscripts);
    return ug_format(arena, "%s[%zu]%s", buffer->name, i, subscripts);
}

static const char *set_text(struct ug_arena *arena, const struct ug_buffer *buffer,
                            struct element_set set)
{
    const char *first = element_text(arena, buffer, set.first),
               *last = element_text(arena, buffer, set.last);
    return set.count == 1    ? first
           : set.count == 2  ? ug_format(arena, "%s and %s", first, last)
           : is_stretch(set) ? ug_format(arena, "%s to %s", first, last)
                             : ug_format(arena, "%s and %zu more", first, set.count - 1);
}

const char *ug_compare_reads(struct ug_arena *arena, const struct ug_buffer *buffer,
                             struct ug_elements_read port, struct ug_elements_read original)
{
    struct ug_elements_read none = {0};
    struct element_set stray = difference(port, original), lost = difference(original, port);
    struct element_set ours = difference(port, none), theirs = difference(original, none);
    if (!stray.count)
        return ug_format(arena, "never reads %s; the original does", set_text(arena, buffer, lost));
    if (!lost.count)
        return ug_format(arena, "reads %s; the original does not", set_text(arena, buffer, stray));
    /* A row that is shifted says more as a whole than by its two ends. */
    bool are_rows = is_stretch(ours) && is_stretch(theirs);
    return ug_format(arena, "reads %s; the original reads %s",
                     set_text(arena, buffer, are_rows ? ours : stray),
                     set_text(arena, buffer, are_rows ? theirs : lost));
}
