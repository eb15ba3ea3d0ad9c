#include "harness/case/text.h"

#include <ctype.h>
#include <iconv.h>
#include <string.h>
#include <utf8proc.h>

enum { LONGEST_WORD = 64 };

static char *from_utf16(struct ug_arena *arena, char *bytes, size_t *size)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return NULL;
    size_t room = *size / 2 * 3;
    char *text = ug_alloc(arena, room + 1), *end = text;
    bool whole = iconv(converter, &bytes, size, &end, &room) != (size_t)-1;
    iconv_close(converter);
    *size = (size_t)(end - text);
    return whole ? text : NULL;
}

char *ug_text_decode(struct ug_arena *arena, const char *path, char *bytes, size_t size,
                     struct ug_error *err)
{
    if (strncmp(bytes, "\xff\xfe", 2) == 0 || strncmp(bytes, "\xfe\xff", 2) == 0)
        bytes = from_utf16(arena, bytes, &size);
    if (!bytes || memchr(bytes, 0, size))
        return ug_fail_null(err, UG_CAUSE_CASE, (struct ug_place){path, 0},
                            "the encoding is not UTF-8, nor UTF-16 with a byte-order mark; "
                            "save the file as UTF-8 text");
    const char *from = bytes + (strncmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    char *to = bytes;
    for (; *from; from++)
        if (from[0] != '\r' || from[1] != '\n')
            *to++ = *from == '\r' ? '\n' : *from;
    *to = '\0';
    return bytes;
}

char *ug_text_plain(char *text)
{
    enum { MINUS_SIGN = 0x2212, FULL_WIDTH_OFFSET = 0xfee0 };
    char *to = text;
    for (const char *from = text; *from;) {
        int32_t code;
        ssize_t length = *from & 0x80 ? utf8proc_iterate((const uint8_t *)from, -1, &code) : 0;
        if (length <= 0) {
            *to++ = *from++;
            continue;
        }
        utf8proc_category_t category = utf8proc_category(code);
        if (category == UTF8PROC_CATEGORY_ZS && to > text && isdigit((unsigned char)to[-1]) &&
            strspn(from + length, "0123456789") == 3)
            to = mempcpy(to, UG_DIGIT_GAP, strlen(UG_DIGIT_GAP));
        else if (category == UTF8PROC_CATEGORY_ZS)
            *to++ = ' ';
        else if (category == UTF8PROC_CATEGORY_PD || code == MINUS_SIGN)
            *to++ = '-';
        else if (code >= FULL_WIDTH_OFFSET + '!' && code <= FULL_WIDTH_OFFSET + '~')
            *to++ = (char)(code - FULL_WIDTH_OFFSET);
        else if (category != UTF8PROC_CATEGORY_CF)
            to = (char *)memmove(to, from, length) + length;
        from += length;
    }
    *to = '\0';
    return text;
}

locale_t ug_c_locale(void)
{
    /* glibc answers with its one built-in object, so there is nothing to free. */
    return newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

/* Insertions, deletions, replacements and swaps of neighbours; letter case is free. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    uint8_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            int least = UG_MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            least = UG_MIN(least, cost[i - 1][j - 1] + differ);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                least = UG_MIN(least, cost[i - 2][j - 2] + 1);
            cost[i][j] = least;
        }
    return cost[a_length][b_length];
}

void ug_guess_offer(struct ug_guess *guess, const char *known)
{
    size_t length = strlen(guess->word), known_length = strlen(known);
    if (length > LONGEST_WORD || known_length > LONGEST_WORD)
        return;
    size_t distance = edit_distance(guess->word, length, known, known_length);
    size_t shorter = UG_MIN(length, known_length), longer = UG_MAX(length, known_length);
    bool close = (distance <= (longer + 2) / 3 && distance < longer) ||
                 (shorter >= 3 && strncmp(guess->word, known, shorter) == 0);
    if (close && (!guess->best || distance < guess->distance)) {
        guess->best = known;
        guess->distance = distance;
    }
}

const char *ug_guess_hint(struct ug_arena *arena, const struct ug_guess *guess)
{
    return guess->best ? ug_format(arena, "; did you mean '%s'?", guess->best) : "";
}
