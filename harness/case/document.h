/* harness/case/document.h: a YAML file as a tree whose nodes know their key and line. */
#pragma once
#include "base/error.h"

enum ug_yaml_kind { UG_YAML_NULL, UG_YAML_TEXT, UG_YAML_LIST, UG_YAML_MAP };

struct ug_yaml {
    enum ug_yaml_kind kind;
    const char *key;              /* in its map; NULL in a list */
    const struct ug_yaml *parent; /* NULL for the root */
    int line;                     /* of its key, if it has one */
    const char *text;
    /* The text with the line breaks that YAML folded put back, and the line it starts on. */
    const char *code;
    int code_line;
    UG_LIST(struct ug_yaml *) children;
};

/* Aliases and merge keys are expanded, and a key that comes twice is an error. NULL on failure.
 * `source` gets the file's text. */
const struct ug_yaml *ug_yaml_read(struct ug_arena *arena, const char *path, const char **source,
                                   struct ug_error *err);

/* NULL if `map` is NULL or lacks the key. */
const struct ug_yaml *ug_yaml_get(const struct ug_yaml *map, const char *key);
/* "buffers.u.fill"; "" for the root. */
const char *ug_yaml_path(struct ug_arena *arena, const struct ug_yaml *node);
