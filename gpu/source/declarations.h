/* gpu/source/declarations.h: namespaces and classes, split into declarations by their brackets.
 *
 * This is no C++ parser. It finds where each declaration starts and ends, and what it names. */
#pragma once
#include "gpu/source/tokens.h"

/* Facts about words that the splitter learns. Its callers' facts start at UG_FIRST_FREE_FACT. */
enum {
    UG_VARIABLE_NAME = 1, /* of a variable at namespace scope in the user's code */
    UG_INTEGER_TYPE = 2,  /* a keyword or a typedef */
    UG_TYPE_NAME = 4,
    UG_FIRST_FREE_FACT = 8,
};

enum ug_space {
    UG_ON_HOST = 1,
    UG_ON_DEVICE = 2,
    UG_IN_CONSTANT = 4,
    UG_IS_KERNEL = 8,
    UG_IN_OTHER_SPACE = 16
};

enum ug_declaration_kind { UG_DECLARES_OTHER, UG_DECLARES_FUNCTION, UG_DECLARES_VARIABLES };

/* Every position is a token's index, or 0 for none. */
struct ug_declarator {
    int name;
    int initialiser; /* its `=`, `(` or `{` */
    int end;         /* the `,` or `;` after it */
};

struct ug_declaration {
    enum ug_declaration_kind kind;
    int first; /* with any `template <...>` */
    int start; /* where a specifier can be inserted */
    int last;
    int name;             /* of the function, or of the first variable */
    int parameters, body; /* a function's `(` and `{` */
    UG_LIST(struct ug_declarator) declarators;
    unsigned spaces;
    enum ug_origin origin;
    const char *scope; /* the enclosing namespaces, as "a::b::" */
    bool is_template, in_class, in_function, is_operator, is_defaulted;
};

struct ug_declarations {
    struct ug_declaration *items;
    size_t count, capacity;
};

/* In order of their ends, so a class's members come before it. */
struct ug_declarations ug_split(struct ug_tokens *tokens);

/* The statement at `at` within a function, read as a declaration. */
struct ug_declaration ug_read_local(struct ug_tokens *tokens, int at);

/* The first of `words` among the specifiers, before the first name, or 0. */
int ug_specifier(const struct ug_tokens *tokens, const struct ug_declaration *declaration,
                 const char *words);
bool ug_declares_integer(const struct ug_tokens *tokens, const struct ug_declaration *declaration);
