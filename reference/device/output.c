#include "reference/device/output.h"

#include <stdlib.h>

#include "base/text.h"
#include "reference/exec/tags.h"

/* A GPU too takes no more arguments, and drops what its buffer cannot hold. */
enum { MOST_ARGUMENTS = 32, MOST_BYTES = 1 << 24, WIDEST_FIELD = 4096 };

struct ug_printed {
    uint64_t block, number;
    const char *text;
};

struct printer {
    const struct ug_call *call;
    struct ug_writer out;
    uint64_t offset; /* in the arguments, each of which is aligned to its size */
    int count;
    struct ug_cell latest; /* argument */
};

static uint64_t take_argument(struct printer *printer, unsigned size)
{
    const struct ug_call *call = printer->call;
    printer->offset = ug_aligned(printer->offset, size) + size;
    printer->count++;
    struct ug_reached span =
        ug_reach(call->m, call->lane, call->x[1] + printer->offset - size, size, false);
    if (!span.storage)
        return 0;
    struct ug_cell cell = printer->latest = ug_peek(call->m, span.storage, span.at, size);
    if (ug_marked(call->m, cell.tag))
        UG_FOLLOW(call->m->audience, matters, call->lane, cell.tag, "is printed");
    return cell.bits;
}

static void tell_number(const struct printer *printer, enum ug_type type)
{
    const struct ug_call *call = printer->call;
    const struct ug_kernel_output *output = call->state;
    if (output->hears_number && !call->m->status.stopped)
        output->hears_number(call, ug_call_string(call, call->x[0]), printer->count, type,
                             printer->latest);
}

/* A width or a precision. */
static int take_field(struct printer *printer, const char **at)
{
    char *end;
    long value = strtol(*at, &end, 10);
    if (**at == '*')
        value = (int32_t)take_argument(printer, 4);
    *at = end + (**at == '*');
    return (int)UG_MAX(-WIDEST_FIELD, UG_MIN(value, WIDEST_FIELD));
}

/* conversion = "%" flags [ width ] [ "." precision ] [ length ] letter. Returns its end. */
static const char *convert(struct printer *printer, const char *start)
{
    struct ug_writer *out = &printer->out;
    const char *at = start + 1 + strspn(start + 1, "#0- +");
    const char *head = ug_strndup(out->arena, start, (size_t)(at - start));
    int width = take_field(printer, &at), precision = -1;
    if (*at == '.') {
        at++;
        precision = take_field(printer, &at);
    }
    size_t halves = strspn(at, "h"), longs = strspn(at + halves, "lzjtL");
    char letter = *(at += halves + longs);
    const char *length = !strchr("diouxX", letter) ? "" : longs ? "l" : halves ? "h" : "";
    const char *format = ug_format(out->arena, "%s*.*%s%c", head, length, letter);
    if (!letter || printer->count >= MOST_ARGUMENTS || !strchr("diouxXcaAeEfFgGsp", letter)) {
        ug_put_bytes(out, start, letter == '%' ? 1 : (size_t)(at - start) + (letter != '\0'));
    } else if (strchr("aAeEfFgG", letter)) {
        ug_putf(out, format, width, precision, ug_double_of(take_argument(printer, 8)));
        tell_number(printer, UG_DOUBLE);
    } else if (letter == 's') {
        uint64_t text = take_argument(printer, 8);
        ug_putf(out, format, width, precision,
                text ? ug_call_string(printer->call, text) : "(null)");
    } else if (letter == 'p' || *length == 'l') {
        ug_putf(out, format, width, precision, take_argument(printer, 8));
        if (letter != 'p')
            tell_number(printer, letter == 'd' || letter == 'i' ? UG_INT64 : UG_UINT64);
    } else {
        ug_putf(out, format, width, precision, (int)take_argument(printer, 4));
        if (letter != 'c')
            tell_number(printer, letter == 'd' || letter == 'i' ? UG_INT32 : UG_UINT32);
    }
    return at + (letter != '\0');
}

/* Returns the number of arguments, as a GPU's does. */
static uint64_t run_vprintf(const struct ug_call *call)
{
    struct ug_kernel_output *output = call->state;
    if (!output->stream || !call->x[0])
        return output->stream ? UINT32_MAX : 0;
    struct ug_arena scratch = {0};
    struct printer printer = {call, {&scratch}};
    for (const char *at = ug_call_string(call, call->x[0]); *at;) {
        size_t plain = strcspn(at, "%");
        ug_put_bytes(&printer.out, at, plain);
        at = at[plain] ? convert(&printer, at + plain) : at + plain;
    }
    pthread_mutex_lock(&output->lock);
    if ((output->bytes += printer.out.length + 1) <= MOST_BYTES)
        UG_PUSH(&output->arena, output->pieces,
                (struct ug_printed){call->m->now.block, output->pieces.count,
                                    ug_strdup(&output->arena, ug_written(&printer.out))});
    pthread_mutex_unlock(&output->lock);
    ug_arena_free(&scratch);
    return (uint64_t)printer.count;
}

struct ug_library ug_output_library(struct ug_kernel_output *output)
{
    static const struct ug_extern rows[] = {{"vprintf", run_vprintf}, {0}};
    return (struct ug_library){rows, output};
}

static int by_block(const void *a, const void *b)
{
    const struct ug_printed *left = a, *right = b;
    if (left->block != right->block)
        return left->block < right->block ? -1 : 1;
    return (left->number > right->number) - (left->number < right->number);
}

void ug_print_output(struct ug_kernel_output *output)
{
    if (output->pieces.count)
        qsort(output->pieces.items, output->pieces.count, sizeof *output->pieces.items, by_block);
    UG_EACH (piece, output->pieces)
        fputs(piece->text, output->stream);
    ug_arena_free(&output->arena);
    *output = (struct ug_kernel_output){output->stream, output->hears_number};
}
