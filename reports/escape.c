#include "reports/escape.h"

#include <assert.h>
#include <ctype.h>
#include <printf.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/text.h"

#define REPLACEMENT "\xef\xbf\xbd"
#define ALPHANUMERIC "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

static bool is_control(int32_t code)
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
        int32_t code;
        ssize_t length = utf8proc_iterate((const uint8_t *)at, -1, &code);
        if (length < 0 || (markup != UG_AS_UTF8 && is_control(code)))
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

void ug_print(FILE *out, enum ug_markup markup, const char *format, ...)
{
    va_list args, rest;
    va_start(args, format);
    for (char *piece = strdupa(format), *string; piece; piece = string ? string + 2 : NULL) {
        if ((string = strstr(piece, "%s")))
            *string = '\0';
        va_copy(rest, args);
        vfprintf(out, piece, rest);
        va_end(rest);
        int types[16];
        size_t count = parse_printf_format(piece, UG_COUNT(types), types);
        for (size_t k = 0; k < count; k++) {
            assert(k < UG_COUNT(types) && types[k] != PA_STRING);
            // NOLINTNEXTLINE(bugprone-branch-clone): it does not see that the types differ
            types[k] == PA_DOUBLE ? (void)va_arg(args, double) : (void)va_arg(args, long);
        }
        if (string)
            ug_put_text(out, markup, va_arg(args, const char *));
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
    for (; *text; text = ug_next_character(text))
        width++;
    return width;
}
