#include "reports/escape.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define REPLACEMENT "\xef\xbf\xbd"
#define ALPHANUMERIC "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

/* The length of the character at `text`, or 0 if it is not UTF-8. glibc's decoder would need the
 * process's locale changed. */
static int decode(const unsigned char *text, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    int length = *text < 0x80 ? 1 : *text < 0xc0 ? 0 : *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : 4;
    *code = length == 1 ? *text : *text & 0xff >> length;
    for (int k = 1; k < length; k++) {
        if ((text[k] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (text[k] & 0x3f);
    }
    bool surrogate = *code >= 0xd800 && *code < 0xe000;
    return *code < smallest[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

static bool is_control(uint32_t code)
{
    return (code < ' ' && code != '\t' && code != '\n') || (code >= 0x7f && code < 0xa0) ||
           code == 0xfffe || code == 0xffff;
}

static bool is_special(enum ug_markup markup, const char *text, const char *at)
{
    if (markup == UG_AS_XML)
        return strchr("<>&\"'", *at);
    /* An underscore inside a word is plain, and names are full of them. */
    bool inside_word = at > text && isalnum((unsigned char)at[-1]) && isalnum((unsigned char)at[1]);
    return markup == UG_AS_MARKDOWN && strchr("<>&\\`*_[]|~#$@!", *at) &&
           !(*at == '_' && inside_word);
}

static void put_special(FILE *out, char c)
{
    static const char marks[] = "<>&\"'";
    static const char *const entities[] = {"&lt;", "&gt;", "&amp;", "&quot;", "&#39;"};
    const char *mark = strchr(marks, c);
    if (mark)
        fputs(entities[mark - marks], out);
    else
        fprintf(out, "\\%c", c);
}

static void put_characters(FILE *out, enum ug_markup markup, const char *text)
{
    for (const char *at = text; *at;) {
        uint32_t code;
        int length = decode((const unsigned char *)at, &code);
        if (!length || (markup != UG_AS_UTF8 && is_control(code)))
            fputs(REPLACEMENT, out);
        else if (markup == UG_AS_MARKDOWN && code == '\n')
            fputc(' ', out);
        else if (length == 1 && is_special(markup, text, at))
            put_special(out, *at);
        else
            fwrite(at, 1, length, out);
        at += UG_MAX(1, length);
    }
}

static void put_uri(FILE *out, const char *text)
{
    for (; *text; text++)
        fprintf(out, strchr(ALPHANUMERIC "/-._~", *text) ? "%c" : "%%%02X", (unsigned char)*text);
}

static void put_word(FILE *out, const char *text)
{
    if (*text && !text[strspn(text, ALPHANUMERIC "/-._=:,+%@")]) {
        fputs(text, out);
        return;
    }
    fputc('\'', out);
    for (; *text; text++)
        fprintf(out, *text == '\'' ? "'\\%c'" : "%c", *text);
    fputc('\'', out);
}

void ug_put_text(FILE *out, enum ug_markup markup, const char *text)
{
    text = text ? text : "";
    if (markup == UG_AS_URI)
        put_uri(out, text);
    else if (markup == UG_AS_SHELL)
        put_word(out, text);
    else
        put_characters(out, markup, text);
}

/* The conversions that the reports use: d, zu, those of a double, and s without a width. */
void ug_print(FILE *out, enum ug_markup markup, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    while (*format) {
        if (*format != '%') {
            fputc(*format++, out);
            continue;
        }
        int length = 2 + (int)strcspn(format + 1, "%sdufg");
        char conversion[16], kind = format[length - 1];
        snprintf(conversion, sizeof conversion, "%.*s", length, format);
        format += length;
        if (kind == '%')
            fputc('%', out);
        if (kind == 's')
            ug_put_text(out, markup, va_arg(args, const char *));
        if (kind == 'd')
            fprintf(out, conversion, va_arg(args, int));
        if (kind == 'u')
            fprintf(out, conversion, va_arg(args, size_t));
        if (kind == 'f' || kind == 'g')
            fprintf(out, conversion, va_arg(args, double));
    }
    va_end(args);
}

FILE *ug_capture_begin(struct ug_capture *capture)
{
    capture->out = open_memstream(&capture->bytes, &capture->size);
    if (!capture->out)
        abort();
    return capture->out;
}

char *ug_capture_end(struct ug_arena *arena, struct ug_capture *capture)
{
    if (fclose(capture->out) != 0)
        abort();
    char *text = ug_strndup(arena, capture->bytes, capture->size);
    free(capture->bytes);
    return text;
}

char *ug_escape(struct ug_arena *arena, enum ug_markup markup, const char *text)
{
    struct ug_capture capture;
    ug_put_text(ug_capture_begin(&capture), markup, text);
    return ug_capture_end(arena, &capture);
}

size_t ug_text_width(const char *text)
{
    size_t width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}
