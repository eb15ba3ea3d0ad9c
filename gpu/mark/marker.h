/* gpu/mark/marker.h: what the passes of the marker share. */
#pragma once
#include "gpu/diagnostics.h"
#include "gpu/source/declarations.h"

enum ug_repair_kind {
    UG_KEEP_CONSTANT, /* leave the variable `text` a constant expression */
    UG_KEEP_LINE,     /* leave the numbers at `place` as they are */
    UG_KEEP_FUNCTION, /* likewise in the whole function there */
};

/* What the compiler's errors in earlier attempts have taught. */
struct ug_repair {
    enum ug_repair_kind kind;
    struct ug_place place;
    const char *text;
};

struct ug_repairs {
    struct ug_repair *items;
    size_t count, capacity;
};

struct ug_marked {
    const char *text;
    struct ug_findings warnings;
    struct ug_marker *marker;
};

/* Facts about words. */
enum {
    UG_DEVICE_FUNCTION = UG_FIRST_FREE_FACT,
    UG_UNFOLDED = UG_FIRST_FREE_FACT << 1,       /* a constant that was made a variable */
    UG_FLOAT_CONSTANT = UG_FIRST_FREE_FACT << 2, /* one whose value the compiler may know */
};

struct ug_marker {
    struct ug_arena *arena;
    struct ug_tokens *tokens;
    struct ug_declarations declarations;  /* the user's */
    const struct ug_declaration **owners; /* for each token of device code, the innermost */
    struct ug_repairs repairs;
    struct ug_marked *result;
};

/* The declaration that holds a token of the user's device code, or NULL. */
const struct ug_declaration *ug_owner(const struct ug_marker *marker, int at);
/* Whether the token is such a one, within the body of a function. */
bool ug_in_body(const struct ug_marker *marker, int at);
bool ug_starts_statement(const struct ug_tokens *tokens, int at);

/* A repair of this kind for any line of [first, last], or NULL. */
const struct ug_repair *ug_repair_for(const struct ug_marker *marker, enum ug_repair_kind kind,
                                      int first, int last);
bool ug_must_stay_constant(const struct ug_marker *marker, int name);
void ug_warn(struct ug_marker *marker, enum ug_cause cause, int at, const char *message,
             const char *hint);
