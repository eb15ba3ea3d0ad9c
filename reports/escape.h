/* reports/escape.h: keeps users' text as text. Bytes that are not UTF-8 become U+FFFD. */
#pragma once
#include <stdio.h>

#include "base/arena.h"

enum ug_markup {
    UG_AS_UTF8,
    UG_AS_TERMINAL, /* and control characters become U+FFFD, but for tab and newline */
    UG_AS_XML,      /* the same, as content or a quoted attribute of XML or HTML */
    UG_AS_MARKDOWN, /* the same, on one line, so that it fits a table's cell */
    UG_AS_URI,      /* a path */
    UG_AS_SHELL,    /* one word */
};

/* NULL is written as "". */
void ug_put_text(FILE *out, enum ug_markup markup, const char *text);
char *ug_escape(struct ug_arena *arena, enum ug_markup markup, const char *text);

/* Like fprintf, but every %s is escaped. The format itself is markup. A %s takes no width. */
UG_PRINTF(3, 4) void ug_print(FILE *out, enum ug_markup markup, const char *format, ...);

/* Text that is printed, and then kept in an arena. */
struct ug_capture {
    FILE *out;
    char *bytes;
    size_t size;
};
FILE *ug_capture_begin(struct ug_capture *capture);
char *ug_capture_end(struct ug_arena *arena, struct ug_capture *capture);

/* Characters, not bytes. */
size_t ug_text_width(const char *text);
