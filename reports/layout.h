/* reports/layout.h: which key of the JSON holds which member. The writer and reader both walk it.
 */
#pragma once
#include <stddef.h>

enum { UG_JSON_FORMAT = 1 };

enum ug_json_kind {
    UG_JSON_TEXT, /* left out where NULL */
    UG_JSON_BOOL,
    UG_JSON_INT,
    UG_JSON_I64,
    UG_JSON_U32,
    UG_JSON_U64,   /* a string above 2^63 - 1 */
    UG_JSON_REAL,  /* "inf" and "nan" are strings */
    UG_JSON_LIMIT, /* a real that is left out where NaN */
    UG_JSON_BIN,   /* written as the bin's limit */
    UG_JSON_VERDICT,
    UG_JSON_CAUSE,
    UG_JSON_TYPE,
    UG_JSON_HEX, /* a list of bytes */
    UG_JSON_OBJECT,
    UG_JSON_PATH,     /* a struct ug_errors, left out where it is not present */
    UG_JSON_COVERAGE, /* a struct ug_coverage, with its totals; left out where it has no file */
    UG_JSON_LIST,     /* a UG_LIST of `inner` */
    UG_JSON_TRIPLE,   /* three of `inner` */
};

enum {
    UG_JSON_REQUIRED = 1,
    UG_JSON_NULLABLE = 2, /* null, where it would be left out or 0 */
    UG_JSON_IF_TRUE = 4,  /* left out where false */
};

struct ug_json_field {
    const char *key; /* NULL ends a table */
    size_t offset;
    enum ug_json_kind kind;
    unsigned flags;
    const struct ug_json_field *inner; /* an object's table, or the one field that an item is */
    size_t item_size;
    size_t needs; /* 1 + the offset of a text, without which this field is left out; or 0 */
};

/* How every UG_LIST is laid out. */
struct ug_json_list {
    char *items;
    size_t count, capacity;
};

/* Of a struct ug_result. */
extern const struct ug_json_field ug_json_case;
/* Of a struct ug_results, but for its cases. */
extern const struct ug_json_field ug_json_suite;
