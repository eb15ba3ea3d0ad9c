/* harness/case/text.h: text as people save and type it. */
#pragma once
#include <locale.h>

#include "base/error.h"

/* UTF-8 with "\n" line ends, from NUL-terminated bytes that may have a byte-order mark, be UTF-16
 * or end lines in another way. May reuse `bytes`. NULL on failure. */
char *ug_text_decode(struct ug_arena *arena, const char *path, char *bytes, size_t size,
                     struct ug_error *err);

#define UG_DIGIT_GAP "\u00a0"

/* Respells typeset text in place, and returns it: any dash or minus sign as -, any space as a
 * blank, full-width forms as ASCII, and invisible characters as nothing. A space that may group
 * digits, as in 1 000, is UG_DIGIT_GAP. */
char *ug_text_plain(char *text);

/* For strtod_l: the program that calls us may have chosen a locale with a decimal comma. */
locale_t ug_c_locale(void);

/* Finds the known word that a misspelt one was meant to be. Set `word`, then offer each. */
struct ug_guess {
    const char *word;
    const char *best;
    size_t distance;
};
void ug_guess_offer(struct ug_guess *guess, const char *known);
/* "; did you mean 'x'?", or "" if nothing came close. */
const char *ug_guess_hint(struct ug_arena *arena, const struct ug_guess *guess);
