#include "reference/guest/readings.h"

#include <stdlib.h>

#include "reference/exec/collector.h"
#include "reference/guest/arithmetic.h"
#include "reference/guest/shadow.h"
#include "reference/guest/survey.h"
#include "reference/number/system.h"

/* Past the first, a copy in a loop keeps only its latest beside those that it has. */
enum { MOST_OF_ONE_COPY = 1 << 20, MOST_VALUES = 1 << 25 };

/* Beside each of the account's readings. */
struct progress {
    uint64_t launches; /* at its last value */
    uint64_t bursts;
    size_t untested; /* the first value since its last test */
    size_t largest;  /* of those, the one that differs most */
    double largest_gap;
};

static struct {
    struct ug_dictionary numbers, tests; /* by key, from 1 */
    UG_LIST(struct progress) progress;
    uint64_t values;
    uint32_t prints;
} readings;

static uint32_t add_reading(struct ug_tap tap)
{
    struct ug_arena *arena = &ug_guest.arena;
    UG_PUSH(arena, ug_guest.account.readings, (struct ug_reading){tap});
    UG_PUSH(arena, readings.progress, (struct progress){0});
    return *ug_dictionary_at(arena, &readings.numbers, &tap.key, sizeof tap.key) =
               (uint32_t)readings.progress.count;
}

void ug_open_readings(void)
{
    const struct ug_taps *taps = &ug_guest.brief.taps;
    UG_EACH (tap, *taps)
        if (tap->kind == UG_TAP_TEST)
            *ug_dictionary_at(&ug_guest.arena, &readings.tests, &tap->key, sizeof tap->key) =
                (uint32_t)(tap - taps->items) + 1;
        else
            add_reading(*tap);
}

static uint32_t number_of(uint64_t key)
{
    return ug_dictionary_get(&readings.numbers, &key, sizeof key);
}

void ug_find_taps(struct ug_host_statement *statement)
{
    statement->reading = number_of(statement->key);
    statement->test = ug_dictionary_get(&readings.tests, &statement->key, sizeof statement->key);
}

static struct ug_reading *reading_at(uint32_t number)
{
    return &ug_guest.account.readings.items[number - 1];
}

static void begin_burst(uint32_t number)
{
    struct ug_reading *reading = reading_at(number);
    struct progress *progress = &readings.progress.items[number - 1];
    progress->launches = ug_guest.account.run.facts.launches;
    reading->last_failed = false;
    UG_PUSH(&ug_guest.arena, reading->bursts,
            (struct ug_burst){progress->bursts++, reading->values[0].count});
}

static void continue_burst(uint32_t number)
{
    const struct progress *progress = &readings.progress.items[number - 1];
    if (!progress->bursts || progress->launches != ug_guest.account.run.facts.launches)
        begin_burst(number);
}

struct ug_datum ug_datum_of(struct ug_machine *m, enum ug_type type, struct ug_cell cell)
{
    struct ug_datum datum = {cell.bits};
    if (!ug_guest.is_wide || !ug_is_float(type)) {
        datum.flags = ug_guest.is_wide && cell.tag == UG_TAG_LOST ? UG_FROM_BITS : 0;
        datum.node = ug_guest.brief.surveys ? ug_survey_store_line(cell.tag) : 0;
        return datum;
    }
    double head = 0;
    bool has_tail = m->numbers->precision > ug_types[UG_DOUBLE].precision;
    struct ug_array one = {UG_DOUBLE,    1,           &head, has_tail ? &datum.tail : NULL,
                           &datum.scale, &datum.flags};
    ug_make_room(m);
    datum.node = ug_numbers_output(m->numbers, type, cell, &one, 0);
    datum.bits = ug_double_bits(head);
    return datum;
}

/* The lists grow large, so they are not left behind in an arena as they do. NULL past the limit. */
static struct ug_datum *append(struct ug_reading *reading, int side)
{
    const struct ug_now *now = &ug_guest_machine()->now;
    __typeof__(reading->values[0]) *list = &reading->values[side];
    if (++readings.values > MOST_VALUES)
        ug_give_up(now, UG_CAUSE_LIMIT,
                   "there are over %d million values to compare: run it at a smaller size",
                   MOST_VALUES >> 20);
    if (now->status->stopped)
        return NULL;
    if (list->count == list->capacity) {
        void *items = reallocarray(list->items, 2 * list->capacity + 1, sizeof *list->items);
        if (!items) {
            ug_out_of_memory(now);
            return NULL;
        }
        list->items = items;
        list->capacity = 2 * list->capacity + 1;
    }
    return &list->items[list->count++];
}

static struct ug_datum *add(struct ug_reading *reading, int side, struct ug_cell cell)
{
    struct ug_datum *datum = append(reading, side);
    if (datum)
        *datum = ug_datum_of(ug_guest_machine(), reading->tap.type, cell);
    return datum;
}

static double value_of(enum ug_type type, uint64_t bits)
{
    return ug_is_float(type)          ? ug_value_of(type, bits)
           : ug_types[type].is_signed ? (double)(int64_t)ug_extend(bits, type)
                                      : (double)bits;
}

static struct ug_datum *add_pair(uint32_t number, const struct ug_cell x[2])
{
    struct ug_reading *reading = reading_at(number);
    struct progress *progress = &readings.progress.items[number - 1];
    enum ug_type type = reading->tap.type;
    continue_burst(number);
    size_t i = reading->values[0].count;
    double gap = fabs(value_of(type, x[0].bits) - value_of(type, x[1].bits));
    if (i == progress->untested || !(gap <= progress->largest_gap)) {
        progress->largest = i;
        progress->largest_gap = isnan(gap) ? INFINITY : gap;
    }
    return add(reading, 1, x[!reading->tap.operand]) ? add(reading, 0, x[reading->tap.operand])
                                                     : NULL;
}

static void conclude(uint32_t number, bool failed)
{
    struct ug_reading *reading = reading_at(number);
    struct progress *progress = &readings.progress.items[number - 1];
    progress->untested = reading->values[0].count;
    reading->last_failed |= failed;
    if (failed && progress->largest < reading->values[0].count)
        reading->values[0].items[progress->largest].flags |= UG_FAILS;
}

struct ug_cell ug_read_meeting(struct ug_host_statement *statement, struct ug_cell result,
                               const struct ug_cell x[2], bool is_related)
{
    const struct ug_fpop *op = &statement->op;
    struct ug_reading *reading = reading_at(statement->reading);
    struct ug_datum *datum = add_pair(statement->reading, x);
    if (!datum)
        return result;
    datum->flags |= is_related ? 0 : UG_UNRELATED;
    bool compares = op->kind == UG_FP_COMPARE;
    if (ug_guest_machine()->numbers->tape.nodes && ug_is_float(op->from))
        datum->aside =
            ug_datum_of(ug_guest_machine(), op->from,
                        compares ? ug_step(statement, "sub", op->from, x[0], x[1]) : result)
                .node;
    if (!compares)
        return result;
    reading->is_equality = !reading->tap.bracket.step;
    bool holds = reading->is_equality ? op->mode & UG_EQUAL : reading->tap.bracket.holds;
    conclude(statement->reading, result.bits != holds);
    return reading->tap.is_forced ? (struct ug_cell){holds} : result;
}

/* A test holds where it goes as it would with no difference at all. */
struct ug_cell ug_read_test(const struct ug_host_statement *statement, struct ug_cell result,
                            const struct ug_cell x[2])
{
    const struct ug_tap *tap = &ug_guest.brief.taps.items[statement->test - 1];
    double sides[2] = {0};
    sides[!tap->operand] = value_of(statement->op.from, x[!tap->operand].bits);
    bool holds = tap->bracket.step ? tap->bracket.holds
                                   : statement->op.mode & ug_outcome(sides[0], sides[1]);
    uint32_t meeting = number_of(tap->meeting);
    if (meeting)
        conclude(meeting, result.bits != holds);
    return tap->is_forced ? (struct ug_cell){holds} : result;
}

bool ug_read_blocks_meeting(const struct ug_host_statement *statement, const void *const blocks[2],
                            uint64_t size, bool differ)
{
    struct ug_reading *reading = reading_at(statement->reading);
    enum ug_type type = reading->tap.type;
    for (uint64_t at = 0; at + ug_types[type].size <= size; at += ug_types[type].size)
        add_pair(statement->reading,
                 (struct ug_cell[]){ug_shadow_value((const char *)blocks[0] + at, type),
                                    ug_shadow_value((const char *)blocks[1] + at, type)});
    reading->is_equality = true;
    conclude(statement->reading, differ);
    return reading->tap.is_forced;
}

void ug_read_load(const struct ug_host_statement *statement, struct ug_cell value)
{
    continue_burst(statement->reading);
    if (reading_at(statement->reading)->values[0].count < MOST_OF_ONE_COPY)
        add(reading_at(statement->reading), 0, value);
}

static bool holds_float(const void *at, enum ug_type type)
{
    const struct ug_numbers *n = ug_guest_machine()->numbers;
    struct ug_cell cell = ug_shadow_load(at, ug_types[type].size);
    if (!ug_has_entry(cell.tag))
        return cell.tag & UG_RESIDUAL_BIT ? type == UG_FLOAT
                                          : cell.tag == UG_TAG_FLOAT || cell.tag == UG_TAG_LOST;
    return !ug_is_pair(cell.tag) &&
           ug_entry(&n->pool, cell.tag)->narrow == fabs(ug_value_of(type, cell.bits));
}

/* An exact value has no entry to tell its type by. Read as the wrong one it is seldom of an
 * everyday size, or else has a low half of zeros. */
static bool is_plausible(const char *at, enum ug_type type)
{
    struct ug_cell cell = ug_shadow_load(at, ug_types[type].size);
    double size = fabs(ug_value_of(type, cell.bits));
    if (cell.tag != UG_TAG_FLOAT && cell.tag != UG_TAG_LOST)
        return true;
    return type == UG_DOUBLE ? size > 0x1p-60 && size < 0x1p60 &&
                                   (ug_guest.program->computes_in_double || (uint32_t)cell.bits)
                             : type == UG_FLOAT && size > 0x1p-60 && size < 0x1p60;
}

static void vote(struct ug_reading *reading, const char *at, uint64_t size)
{
    for (enum ug_type type = UG_HALF; ug_guest.is_wide && type <= UG_DOUBLE; type++)
        for (uint64_t k = 0, step = ug_types[type].size; k + step <= size; k += step)
            reading->votes[type] +=
                ug_may_have_tags(at + k) && holds_float(at + k, type) && is_plausible(at + k, type)
                    ? step
                    : 0;
    reading->votes[size % 4 ? UG_UINT8 : UG_INT32] |= 1;
}

static void add_block(struct ug_reading *reading, const char *at, uint64_t size, bool is_guess)
{
    enum ug_type type = reading->tap.type;
    if (type == UG_TYPE_COUNT) {
        vote(reading, at, size);
        return;
    }
    for (uint64_t k = 0; k + ug_types[type].size <= size; k += ug_types[type].size) {
        struct ug_cell cell = ug_shadow_value(at + k, type);
        struct ug_datum *datum = add(reading, 0, cell);
        if (!datum)
            return;
        if (is_guess && ug_guest.is_wide && ug_is_float(type) && cell.bits &&
            cell.tag != UG_TAG_LITERAL && !holds_float(at + k, type))
            datum->flags |= UG_NO_FLOAT;
        datum->aside = reading->tap.kind == UG_TAP_PRINT ? readings.prints++ : 0;
    }
}

void ug_read_result(const void *at, uint64_t size)
{
    uint32_t number = number_of(ug_key_of_call(0));
    if (!number)
        return;
    struct ug_reading *reading = reading_at(number);
    if (reading->bursts.count > 1 && reading->values[0].count > MOST_OF_ONE_COPY) {
        size_t kept = reading->bursts.items[--reading->bursts.count].first;
        readings.values -= reading->values[0].count - kept;
        reading->values[0].count = kept;
    }
    begin_burst(number);
    add_block(reading, at, size, true);
}

static struct ug_reading *print_at(uint32_t k, uint8_t type)
{
    uint64_t key = ug_key_of_call(k);
    uint32_t number = number_of(key);
    if (!number)
        number = add_reading((struct ug_tap){
            key, UG_TAP_PRINT, type == UG_HOOK_OTHER ? UG_TYPE_COUNT : ug_type_of_hook(type),
            .place = ug_place_of_line(ug_callers_line()), .name = ug_guest_argument_name((int)k)});
    if (!reading_at(number)->bursts.count)
        begin_burst(number);
    return reading_at(number);
}

void ug_read_print(uint32_t k, uint8_t type, struct ug_cell value)
{
    if (!ug_is_float(ug_type_of_hook(type)))
        ug_guest.account.printed_integers =
            ug_guest.account.printed_integers * 1000003 + value.bits;
    struct ug_datum *datum = ug_guest.brief.reads_prints ? add(print_at(k, type), 0, value) : NULL;
    if (datum)
        datum->aside = readings.prints++;
}

void ug_add_print(struct ug_tap tap, struct ug_datum datum)
{
    uint32_t number = number_of(tap.key);
    number = number ? number : add_reading(tap);
    if (!reading_at(number)->bursts.count)
        begin_burst(number);
    struct ug_datum *added = append(reading_at(number), 0);
    datum.aside = readings.prints++;
    if (added)
        *added = datum;
}

void ug_read_printed_block(uint32_t k, uint8_t type, const void *at, uint64_t size)
{
    if (ug_guest.brief.reads_prints && type == UG_HOOK_OTHER)
        add_block(print_at(k, type), at, size, true);
    for (uint64_t done = 0; ug_guest.brief.reads_prints && type != UG_HOOK_OTHER &&
                            done + ug_size_of_hook(type) <= size;
         done += ug_size_of_hook(type))
        ug_read_print(k, type, ug_shadow_value((const char *)at + done, type));
}
