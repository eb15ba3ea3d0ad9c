/* gpu/search.h: files that a compile may have looked for. No compiler lists those that it did not
 * find, nor those of __has_include and .incbin, so they are sought here as it would seek them. */
#pragma once
#include "base/text.h"

struct ug_search {
    struct ug_arena *arena;
    struct ug_strings folders; /* the user's, where any header is sought */
    struct ug_strings names;   /* gathered so far */
    bool asks_for_presence;    /* with __has_include */
    bool asks_by_macro;        /* so that the name may stand nowhere in one piece */
};

/* Gathers whatever may be a file's name in the directives of `text`, whatever the conditions
 * around them: too many do no harm. `folder` is the text's own, or NULL. */
void ug_search_text(struct ug_search *search, const char *folder, const char *text);
/* The paths at which those names are files. `toolkit` ends with a slash. */
struct ug_strings ug_search_results(const struct ug_search *search, const char *toolkit);
