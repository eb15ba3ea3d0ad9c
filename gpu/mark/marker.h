/* gpu/mark/marker.h: what the passes of the marker share. */
#pragma once
#include "gpu/diagnostics.h"
#include "gpu/source/declarations.h"

#define UG_RENAMED "__ulp_"
#define UG_RENAMED_BUILTIN "__ulp_builtin_" /* until the PTX is tidied */

enum ug_repair_kind {
    UG_KEEP_CONSTANT,   /* leave the variable `text` a constant expression */
    UG_INITIALISE_LATE, /* run the initialiser of the static variable at `place` as code */
    UG_LAUNCH_BY_HAND,  /* make the launches at `place` without `<<<` */
    UG_LEAVE_ON_HOST,   /* do not mark the library's function at `place` */
    UG_FLATTEN_ARRAYS,  /* turn the variable-length arrays at `place` into pointers */
    UG_KEEP_LINE,       /* leave the numbers at `place` as they are */
    UG_KEEP_FUNCTION,   /* likewise in the whole function there */
    UG_REFUSE_FUNCTION, /* make the function at `place` stop, saying `text` */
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
    UG_LIST(struct ug_literal) literals;
    struct ug_findings warnings;
    struct ug_strings late_variables; /* declared `extern`; the PTX must define them */
    struct ug_marker *marker;
};

#define UG_DEVICE "__attribute__((device)) "
#define UG_HOST_AND_DEVICE "__attribute__((host)) " UG_DEVICE

/* Facts about words. */
enum {
    UG_REACHED = UG_FIRST_FREE_FACT,
    UG_LIBRARY_FUNCTION = UG_FIRST_FREE_FACT << 1,
    UG_DEVICE_FUNCTION = UG_FIRST_FREE_FACT << 2, /* one that the toolkit declares */
    UG_IS_RENAMED = UG_FIRST_FREE_FACT << 3,
    UG_BUILTIN_DECLARED = UG_FIRST_FREE_FACT << 4,
    UG_UNFOLDED = UG_FIRST_FREE_FACT << 5,      /* a constant that was made a variable */
    UG_LATE_GLOBAL = UG_FIRST_FREE_FACT << 6,   /* initialised by __ulp_start */
    UG_MADE_FUNCTION = UG_FIRST_FREE_FACT << 7, /* a constant that was made a function */
    UG_VOID_POINTER = UG_FIRST_FREE_FACT << 8,
    UG_USER_FUNCTION = UG_FIRST_FREE_FACT << 9,
    UG_ENUMERATOR = UG_FIRST_FREE_FACT << 10,
    UG_VARIABLE_TEMPLATE = UG_FIRST_FREE_FACT << 11,
    UG_FLOAT_CONSTANT = UG_FIRST_FREE_FACT << 12, /* one whose value the compiler may know */
};

/* A declaration, and what the marker decides about it. */
struct ug_item {
    struct ug_declaration declaration;
    bool is_reached; /* the user's, and the `run` block may need it */
    bool is_late;    /* its initialisers run as code */
    bool is_gone;
};

/* A word's value: the list of the user's items that declare it. */
struct ug_meaning {
    struct ug_item *item;
    struct ug_meaning *next;
};

struct ug_marker {
    struct ug_arena *arena;
    struct ug_tokens *tokens;
    UG_LIST(struct ug_item) items;
    struct ug_item **owners; /* for each token, the innermost reached item; may be NULL */
    bool is_c;
    struct ug_repairs repairs;
    struct ug_writer head, tail; /* put before and after the text */
    struct ug_marked *result;
};

/* The reached item that holds a token of the user's, or NULL. */
struct ug_item *ug_owner(const struct ug_marker *marker, int at);
/* Whether the token is the user's, within the body of a reached function. */
bool ug_in_body(const struct ug_marker *marker, int at);
bool ug_starts_statement(const struct ug_tokens *tokens, int at);
bool ug_written_in_c(const struct ug_marker *marker, int at);

/* A repair of this kind for any line of [first, last], or NULL. */
const struct ug_repair *ug_repair_for(const struct ug_marker *marker, enum ug_repair_kind kind,
                                      int first, int last);
bool ug_must_stay_constant(const struct ug_marker *marker, int name);
void ug_warn(struct ug_marker *marker, enum ug_cause cause, int at, const char *message,
             const char *hint);
