#include "harness/case/table.h"

#include <csv.h>
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/text.h"
#include "harness/case/text.h"

enum { LONGEST_NUMBER = 1100, SAMPLED_LINES = 200 };

struct table {
    struct ug_arena scratch;
    const struct ug_data_request *request;
    struct ug_error *err;
    struct ug_place place;
    bool failed, is_comment;
    char separator;
    UG_LIST(char) row;     /* this row's cells, each with its NUL */
    UG_LIST(size_t) cells; /* where each starts */
    const char *header;    /* the names in the last row above the data, joined */
    size_t header_width, column, width, rows;
    bool found_column, ragged, has_fraction;
    struct ug_guess guess;
    /* The last line with each: "1.5", "1,5", and "1,500", which may mean 1500. */
    int point_line, comma_line, doubtful_line;
    int total_line; /* of the latest row, if its label makes it a summary of the others */
    /* A row under the header that has words but no number: its line, and the columns of its words.
     */
    int units_line;
    UG_LIST(size_t) units;
    int digits;
    FILE *values;
    size_t count;
};

#define FAIL(table, ...) ug_fail((table)->err, UG_CAUSE_CASE, (table)->place, __VA_ARGS__)

static bool starts_like_number(const char *text)
{
    text += strspn(text, " \t\"");
    return isdigit((unsigned char)text[strspn(text, "+-.,")]);
}

/* Whether `separator` stands between two cells of the line. Blanks beside a comma are padding. */
static bool separates(const char *line, size_t length, char separator)
{
    bool quoted = false, blank = separator == ' ' || separator == '\t';
    for (size_t i = 0; i < length; i++) {
        quoted ^= line[i] == '"';
        if (quoted || line[i] != separator)
            continue;
        if (!blank || (i > 0 && !strchr(", \t", line[i - 1]) &&
                       !strchr(",\n", line[i + strspn(line + i, " \t")])))
            return true;
    }
    return false;
}

/* The first separator that half of the rows of numbers have. Titles and headers have no say. */
static char choose_separator(const char *text)
{
    static const char separators[] = ";\t|, ";
    size_t votes[sizeof separators] = {0}, voters = 0;
    while (*(text += strspn(text, " \t\n")) && voters < SAMPLED_LINES) {
        size_t length = strcspn(text, "\n");
        bool is_last = !text[length + strspn(text + length, " \t\n")];
        if (starts_like_number(text) || (is_last && *text != '#')) {
            voters++;
            for (size_t k = 0; separators[k]; k++)
                votes[k] += separates(text, length, separators[k]);
        }
        text += length;
    }
    for (size_t k = 0; separators[k]; k++)
        if (votes[k] && 2 * votes[k] >= voters)
            return separators[k];
    return ',';
}

static char *cell(const struct table *table, size_t k)
{
    return table->row.items + table->cells.items[k];
}

/* Respells a decimal comma, grouped digits and Fortran's exponent letter for strtod. */
static bool parse_number(const char *text, char spelt[LONGEST_NUMBER], double *value)
{
    size_t length = strlen(text);
    if (length == 0 || length >= LONGEST_NUMBER)
        return false;
    bool hex = strpbrk(text, "xX");
    char *end = spelt;
    for (size_t i = 0; i <= length; i++) {
        if (text[i] & 0x80 && ug_starts_with(text + i, UG_DIGIT_GAP))
            i += strlen(UG_DIGIT_GAP);
        *end++ = text[i] == ',' ? '.' : !hex && (text[i] | 0x20) == 'd' ? 'e' : text[i];
    }
    *value = strtod_l(spelt, &end, ug_c_locale());
    return !*end;
}

static void note_spelling(struct table *table, const char *text)
{
    const char *digits = text + strspn(text, "+-"), *comma = strchr(text, ',');
    if (comma && table->separator != ';' && *digits != '0' && comma - digits <= 3 &&
        strlen(comma) == 4)
        table->doubtful_line = table->place.line;
    else if (comma)
        table->comma_line = table->place.line;
    else if (strchr(text, '.'))
        table->point_line = table->place.line;
    table->has_fraction |=
        digits[strspn(digits, "0123456789" UG_DIGIT_GAP)] || strcmp(text, "-0") == 0;
    int significant = 0;
    for (digits += strspn(digits, "0.,"); *digits && !isalpha((unsigned char)*digits); digits++)
        significant += isdigit((unsigned char)*digits) != 0;
    table->digits = UG_MAX(table->digits, strpbrk(text, "xX") ? 17 : significant);
}

/* With no type asked for, both readings are kept until the last value has decided. */
struct untyped {
    double real;
    uint64_t whole;
};

static bool add_value(struct table *table, const char *text)
{
    char spelt[LONGEST_NUMBER];
    double value;
    if (!*text)
        return FAIL(table, "a value is missing");
    if (!parse_number(text, spelt, &value))
        return FAIL(table, "'%.60s' is not a number%s", text,
                    strchr(text, ',') && strchr(text, '.') ? "; remove the thousands separator"
                    : *text == '(' || (text[1] && ug_ends_with(text, "-"))
                        ? "; a negative number starts with -"
                        : "");
    if ((table->separator == ' ' || table->cells.count == 1) && strstr(text, UG_DIGIT_GAP))
        return FAIL(table,
                    "'%.60s' may be one number or several; remove the thousands separator, "
                    "or write a plain space",
                    text);
    note_spelling(table, text);
    table->count++;
    enum ug_type type = table->request->type;
    if (!table->request->has_type) {
        struct untyped both = {value};
        table->has_fraction =
            table->has_fraction ||
            !ug_value_bits(UG_INT64, strtold_l(spelt, NULL, ug_c_locale()), &both.whole);
        return fwrite(&both, sizeof both, 1, table->values) || FAIL(table, "out of memory");
    }
    uint64_t bits = ug_double_bits(value);
    if (type == UG_FLOAT)
        bits = ug_float_bits(strtof_l(spelt, NULL, ug_c_locale()));
    else if (type != UG_DOUBLE &&
             !ug_value_bits(type, strtold_l(spelt, NULL, ug_c_locale()), &bits))
        return FAIL(table, "%.60s does not fit %s", text, ug_types[type].name);
    return fwrite(&bits, ug_types[type].size, 1, table->values) || FAIL(table, "out of memory");
}

static const char *const missing_words[] = {"NA", "N/A", "null", "None", "-", "?", NULL};
static const char *const total_words[] = {"total",   "totals", "grand total", "sum",
                                          "average", "mean",   NULL};

static bool is_one_of(const char *text, const char *const *words)
{
    while (*words && strcasecmp(text, *words) != 0)
        words++;
    return *words;
}

/* A title or a header. A first row of data with a typing error in it is neither. */
static bool is_heading(const struct table *table)
{
    char spelt[LONGEST_NUMBER];
    double value;
    for (size_t k = 0; k < (table->separator == ' ' ? 1 : table->cells.count); k++) {
        const char *text = cell(table, k);
        if (parse_number(text, spelt, &value) || is_one_of(text, missing_words) ||
            (k == 0 && starts_like_number(text) && !strchr(text, ' ')))
            return false;
    }
    return true;
}

/* Takes a row such as "m, 1/s, -" between the header and the data. A row with a failed or mistyped
 * value is data, and so is a lone "-". */
static bool take_units(struct table *table)
{
    char spelt[LONGEST_NUMBER];
    double value;
    if (!table->header || table->count || table->units_line)
        return false;
    for (size_t k = 0; k < table->cells.count; k++) {
        const char *text = cell(table, k);
        if (!*text || (!strcmp(text, "-") && table->header_width > 1))
            continue;
        if (parse_number(text, spelt, &value) || is_one_of(text, missing_words) || *text == '#' ||
            (starts_like_number(text) && !ug_starts_with(text, "1/") &&
             !ug_starts_with(text, "10^")))
            return false;
        UG_PUSH(&table->scratch, table->units, k);
    }
    table->units_line = table->units.count ? table->place.line : 0;
    return true;
}

/* Words that stand only over labels, as in "alpha, -, -", were a row whose values are missing. */
static bool confirm_units(struct table *table)
{
    char spelt[LONGEST_NUMBER];
    double value;
    if (table->count || !table->units_line)
        return true;
    UG_EACH (k, table->units)
        if (*k < table->cells.count && parse_number(cell(table, *k), spelt, &value))
            return true;
    bool has_number = false;
    for (size_t k = 0; k < table->cells.count; k++)
        has_number |= parse_number(cell(table, k), spelt, &value);
    if (has_number)
        table->place.line = table->units_line;
    return !has_number || FAIL(table, "a value is missing");
}

static void keep_header(struct table *table)
{
    char *names = ug_alloc(&table->scratch, table->row.count + table->cells.count), *end = names;
    for (size_t k = 0; k < table->cells.count; k++)
        end = stpcpy(stpcpy(end, k ? ", " : ""), cell(table, k));
    table->header = names;
    table->header_width = table->cells.count;
}

static bool look_for_column(struct table *table)
{
    const char *wanted = table->request->column;
    size_t matches = 0;
    for (int exact = 1; exact >= 0 && !matches; exact--)
        for (size_t k = 0; k < table->cells.count; k++)
            if ((exact ? strcmp : strcasecmp)(cell(table, k), wanted) == 0) {
                table->column = k;
                matches++;
            }
    if (matches > 1)
        return FAIL(table, "%zu columns are named '%s'", matches, wanted);
    table->found_column = matches;
    if (matches || is_heading(table)) {
        keep_header(table);
        for (size_t k = 0; !matches && k < table->cells.count; k++)
            ug_guess_offer(&table->guess, ug_strdup(&table->scratch, cell(table, k)));
    }
    return true;
}

static bool fail_on_width(struct table *table, size_t expected, const char *other)
{
    return FAIL(table, "this row has %zu values, but %s has %zu%s", table->cells.count, other,
                expected,
                table->separator == ',' && table->cells.count > expected
                    ? "; if the commas are decimal commas, write points"
                    : "");
}

static bool read_column(struct table *table)
{
    if (!table->found_column)
        return look_for_column(table);
    if (table->is_comment || take_units(table))
        return true;
    if (!confirm_units(table))
        return false;
    table->total_line = is_one_of(cell(table, 0), total_words) ? table->place.line : 0;
    /* Between blanks, a missing cell would shift the others unnoticed. */
    if (table->cells.count > table->header_width ||
        (table->separator == ' ' && table->cells.count != table->header_width))
        return fail_on_width(table, table->header_width, "the header");
    return add_value(table, table->column < table->cells.count ? cell(table, table->column) : "");
}

static bool read_whole_row(struct table *table)
{
    if (table->is_comment)
        return true;
    /* Words under a title are the header, and between blanks a title may be of any width. */
    bool may_name = table->separator == ' ' || table->header_width == 1 ||
                    table->cells.count > table->header_width;
    bool is_words = !table->rows && is_heading(table);
    if (!(is_words && may_name) && take_units(table))
        return true;
    if (is_words) {
        keep_header(table);
        return true;
    }
    if (!table->rows++)
        table->width = table->cells.count;
    table->ragged |= table->cells.count != table->width;
    if (table->ragged && table->separator != ' ')
        return fail_on_width(table, table->width, "the first");
    for (size_t k = 0; k < table->cells.count; k++)
        if (!add_value(table, cell(table, k)))
            return false;
    return true;
}

static void on_cell(void *text, size_t length, void *context)
{
    struct table *table = context;
    while (length && ((const char *)text)[length - 1] == ' ')
        length--;
    if (length == 0 && table->separator == ' ')
        return;
    UG_PUSH(&table->scratch, table->cells, table->row.count);
    for (size_t i = 0; i < length; i++)
        UG_PUSH(&table->scratch, table->row, ((const char *)text)[i]);
    UG_PUSH(&table->scratch, table->row, '\0');
}

static void on_row(int terminator, void *context)
{
    (void)terminator;
    struct table *table = context;
    while (table->cells.count && !*cell(table, table->cells.count - 1))
        table->cells.count--;
    if (table->cells.count && !table->failed)
        table->failed = !(table->request->column ? read_column(table) : read_whole_row(table));
    table->cells.count = table->row.count = 0;
}

static int is_blank(unsigned char c)
{
    return c == ' ' || c == '\t';
}

/* libcsv is fed a line at a time, so that errors know theirs. */
static bool read_rows(struct table *table, const char *text)
{
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, table->separator);
    csv_set_space_func(&parser, is_blank);
    while (*text && !table->failed) {
        table->place.line++;
        /* NumPy writes its header as "# x,y"; a spreadsheet writes a failed cell as "#N/A". */
        table->is_comment =
            text[0] == '#' &&
            !(isupper((unsigned char)text[1]) &&
              strspn(text + 1 + strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"), "/!?"));
        text += table->is_comment;
        size_t length = strcspn(text, "\n");
        length += text[length] == '\n';
        bool skip = ug_starts_with(text, "```") ||
                    (table->is_comment && (!table->request->column || table->found_column));
        if (!skip && csv_parse(&parser, text, length, on_cell, on_row, table) != length)
            table->failed = !FAIL(table, "%s", csv_strerror(csv_error(&parser)));
        text += length;
    }
    csv_fini(&parser, on_cell, on_row, table);
    csv_free(&parser);
    return !table->failed;
}

static bool is_unambiguous(struct table *table)
{
    const char *column = table->request->column;
    table->place.line = 0;
    if (column && !table->found_column && !table->header)
        return FAIL(table, "there is no header, so no column '%s'", column);
    if (column && !table->found_column)
        return FAIL(table, "there is no column '%s' among %.300s%s", column, table->header,
                    ug_guess_hint(&table->scratch, &table->guess));
    if (table->count == 0)
        return FAIL(table, "the file has no numbers");
    if (table->separator == ',' && table->header_width == 1 && table->width == 2 &&
        !table->has_fraction)
        return FAIL(table, "one heading stands over two values a row; if the commas are decimal "
                           "commas, write points, and otherwise name both columns");
    table->place.line = table->total_line;
    if (table->total_line)
        return FAIL(table, "the last row looks like a summary of the others; delete it, or give it "
                           "another label");
    table->place.line = table->comma_line ? table->comma_line : table->doubtful_line;
    if (table->comma_line && table->point_line)
        return FAIL(table,
                    "a decimal comma here, but a point on line %d; use one of them, and "
                    "no thousands separator",
                    table->point_line);
    if (table->doubtful_line && !table->comma_line)
        return FAIL(table, "a comma here may be a decimal comma or a thousands separator; write "
                           "a point or remove it");
    return true;
}

static void hand_over(struct ug_arena *arena, const struct table *table, const void *values,
                      struct ug_data *data)
{
    data->array.count = table->count;
    if (table->request->has_type) {
        data->array.type = table->request->type;
        data->array.data = ug_copy(arena, values, table->count * ug_types[data->array.type].size);
    } else {
        const struct untyped *both = values;
        uint64_t *bits = UG_NEW(arena, uint64_t, table->count);
        for (size_t i = 0; i < table->count; i++)
            bits[i] = table->has_fraction ? ug_double_bits(both[i].real) : both[i].whole;
        data->array.type = table->has_fraction ? UG_DOUBLE : UG_INT64;
        data->array.data = bits;
    }
    if (table->rows > 1 && table->width > 1 && !table->ragged) {
        UG_PUSH(arena, data->shape, table->rows);
        UG_PUSH(arena, data->shape, table->width);
    }
    if (table->width > 1 && table->header_width == table->width)
        data->columns = ug_strdup(arena, table->header);
    data->digits = UG_MAX(table->digits, 1);
}

bool ug_table_parse(struct ug_arena *arena, const char *path, const char *text,
                    const struct ug_data_request *request, struct ug_data *data,
                    struct ug_error *err)
{
    char *values = NULL;
    size_t size = 0;
    struct table table = {
        .request = request,
        .err = err,
        .place = {path, 0},
        .separator = choose_separator(text),
        .guess = {request->column},
        .values = open_memstream(&values, &size),
    };
    if (!table.values)
        return FAIL(&table, "out of memory");
    bool ok = read_rows(&table, text) && is_unambiguous(&table);
    fclose(table.values);
    if (ok)
        hand_over(arena, &table, values, data);
    free(values);
    ug_arena_free(&table.scratch);
    return ok;
}
