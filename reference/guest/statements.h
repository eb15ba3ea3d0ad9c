/* reference/guest/statements.h: what is kept for each statement of host code that has run. */
#pragma once
#include "reference/guest/state.h"

struct ug_host_statement {
    uint64_t key;  /* the same in every run */
    uint32_t line; /* in the program's sites; 0 in a library */
    struct ug_fpop op;

    /* Each of these is its part's, and 0 until that has looked at the statement. */
    const struct ug_host_operation *operation; /* arithmetic.c */
    const struct ug_known_call *call;          /* calls.c */
    uint32_t reading, test, finding;           /* from 1: readings.c's, and survey.c's */
    uint32_t bracket;                          /* from 1: brackets.c's */
    struct ug_centre *centre;                  /* centres.c */
    ug_binary *shortcut;                       /* this and the next: shortcuts.c */
    struct ug_memo *memo;
    bool is_prepared; /* hooks.c */
};

struct ug_host_statement *ug_meet_statement(struct ug_hook_site *site);

static inline struct ug_host_statement *ug_statement_of(struct ug_hook_site *site)
{
    return site->state ? site->state : ug_meet_statement(site);
}

/* The line of the user's call that is under way, or 0. */
static inline uint32_t ug_callers_line(void)
{
    return __ulp_thread.users_call ? ug_statement_of(__ulp_thread.users_call)->line : 0;
}

static inline uint32_t ug_line_of(const struct ug_host_statement *statement)
{
    return statement->line ? statement->line : ug_callers_line();
}

static inline struct ug_place ug_place_of_line(uint32_t line)
{
    return ug_guest.program->sites.items[line];
}

/* For part `k` of the call that is under way: a library's call counts once for each of its users.
 */
uint64_t ug_key_of_call(uint32_t k);

/* Long doubles and quads cross as doubles. */
static inline enum ug_type ug_type_of_hook(uint8_t type)
{
    return type == UG_HOOK_LONG_DOUBLE || type == UG_HOOK_QUAD ? UG_DOUBLE
           : type > UG_HOOK_QUAD                               ? UG_UINT64
                                                               : (enum ug_type)type;
}

static inline unsigned ug_size_of_hook(uint8_t type)
{
    return type == UG_HOOK_LONG_DOUBLE || type == UG_HOOK_QUAD
               ? 16
               : (unsigned)ug_types[ug_type_of_hook(type)].size;
}

/* A file of host code as the units name it, so that a line of the host's and one of the device's
 * can be the same. Call it outside the program's surroundings. */
const char *ug_path_in_unit(const char *name, const char *unit);
