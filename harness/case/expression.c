/* harness/case/expression.c: parses an expression, and gives each part its C type. */
#include <ctype.h>

#include "harness/case/expression.h"
#include "harness/case/text.h"

enum { MAX_NESTING = 64, MAX_OPERANDS = 1000 };

typedef struct ug_expression node;

struct parser {
    struct ug_arena *arena;
    const struct ug_scope *scope;
    struct ug_error *err;
    const char *at;
    int nesting, operands;
    uint64_t draws;
};

#define FAIL(parser, ...) ug_fail_null((parser)->err, UG_CAUSE_CASE, UG_NOWHERE, __VA_ARGS__)

static node *make(struct ug_arena *arena, enum ug_operation operation, enum ug_type type, node *a,
                  node *b, node *c)
{
    node *made = UG_NEW(arena, node, 1);
    made->operation = operation;
    made->type = type;
    made->operands[0] = a;
    made->operands[1] = b;
    made->operands[2] = c;
    made->operand_count = c ? 3 : b ? 2 : a != NULL;
    made->varies =
        operation == UG_EXPR_INDEX || (a && a->varies) || (b && b->varies) || (c && c->varies);
    return made;
}

static node *constant(struct parser *parser, enum ug_type type, union ug_number value)
{
    node *made = make(parser->arena, UG_EXPR_CONSTANT, type, NULL, NULL, NULL);
    for (size_t k = 0; k < UG_BATCH; k++)
        made->values[k] = value;
    return made;
}

static node *integer(struct parser *parser, enum ug_type type, int64_t value)
{
    return constant(parser, type, (union ug_number){.whole = value});
}

node *ug_expression_cast(struct ug_arena *arena, node *expression, enum ug_type type)
{
    return expression->type == type ? expression
                                    : make(arena, UG_EXPR_CAST, type, expression, NULL, NULL);
}

static enum ug_type promoted(enum ug_type type)
{
    return ug_types[type].size >= 4 ? type : ug_is_float(type) ? UG_FLOAT : UG_INT32;
}

/* C's usual arithmetic conversions. */
static enum ug_type common_type(const node *left, const node *right)
{
    enum ug_type a = promoted(left->type), b = promoted(right->type);
    if (ug_is_float(a) || ug_is_float(b) || ug_types[a].size == ug_types[b].size)
        return UG_MAX(a, b);
    return ug_types[a].size > ug_types[b].size ? a : b;
}

static node *combine(struct parser *parser, enum ug_operation operation, node *a, node *b)
{
    bool shifts = operation >= UG_EXPR_SHIFT_LEFT;
    enum ug_type type = shifts ? promoted(a->type) : common_type(a, b);
    return make(parser->arena, operation, operation < UG_EXPR_ADD ? UG_INT32 : type,
                ug_expression_cast(parser->arena, a, type),
                ug_expression_cast(parser->arena, b, shifts ? UG_INT64 : type), NULL);
}

static node *truth(struct parser *parser, node *value)
{
    return combine(parser, UG_EXPR_UNEQUAL, value, integer(parser, UG_INT32, 0));
}

node *ug_expression_truth(struct ug_arena *arena, node *expression)
{
    return truth(&(struct parser){.arena = arena}, expression);
}

static node *choose(struct parser *parser, node *condition, node *yes, node *no)
{
    enum ug_type type = common_type(yes, no);
    return make(parser->arena, UG_EXPR_CHOOSE, type, truth(parser, condition),
                ug_expression_cast(parser->arena, yes, type),
                ug_expression_cast(parser->arena, no, type));
}

static char peek(struct parser *parser)
{
    parser->at += strspn(parser->at, " \t\n");
    return *parser->at;
}

static bool take(struct parser *parser, char symbol)
{
    bool found = peek(parser) == symbol;
    parser->at += found;
    return found;
}

static node *fail_expecting(struct parser *parser, const char *what)
{
    if (!peek(parser))
        return FAIL(parser, "expected %s, but the expression ends%s", what,
                    strcmp(what, "')'") ? "" : "; inside { }, one with a comma needs quotes");
    return FAIL(parser, "expected %s before '%.24s'", what, parser->at);
}

static node *closed_by(struct parser *parser, node *inner, char symbol)
{
    if (!inner || take(parser, symbol))
        return inner;
    return fail_expecting(parser, (char[]){'\'', symbol, '\'', '\0'});
}

/* "" if no name comes next. */
static const char *take_name(struct parser *parser)
{
    size_t length = 0;
    if (!isdigit((unsigned char)peek(parser)))
        while (isalnum((unsigned char)parser->at[length]) || parser->at[length] == '_')
            length++;
    parser->at += length;
    return ug_strndup(parser->arena, parser->at - length, length);
}

/* type: "(" word+ ")", after the "(". Takes nothing, and is UG_TYPE_COUNT, if it is not one. */
static enum ug_type take_type(struct parser *parser)
{
    const char *start = parser->at, *word = take_name(parser);
    enum ug_type type = ug_type_named(word);
    bool is_unsigned = false;
    int size = 4, words = 0;
    for (;; word = take_name(parser), words++) {
        if (strcmp(word, "unsigned") == 0)
            is_unsigned = true;
        else if (!strcmp(word, "long") || !strcmp(word, "short") || !strcmp(word, "char"))
            size = word[0] == 'l' ? 8 : word[0] == 's' ? 2 : 1;
        else if (strcmp(word, "signed") != 0 && strcmp(word, "int") != 0)
            break;
    }
    if (words)
        type = *word ? UG_TYPE_COUNT : (is_unsigned ? UG_UINT8 : UG_INT8) + __builtin_ctz(size);
    UG_EACH (param, parser->scope->job->params)
        if (strcmp(param->name, word) == 0)
            type = UG_TYPE_COUNT;
    if (type != UG_TYPE_COUNT && take(parser, ')'))
        return type;
    parser->at = start;
    return UG_TYPE_COUNT;
}

static const struct ug_buffer *find_buffer(const struct ug_scope *scope, const char *name)
{
    UG_EACH (buffer, scope->job->buffers)
        if (strcmp(buffer->name, name) == 0)
            return buffer;
    return scope->filling && strcmp(scope->filling->name, name) == 0 ? scope->filling : NULL;
}

static node *fail_on_buffer(struct parser *parser, const char *name)
{
    struct ug_guess guess = {name};
    UG_EACH (buffer, parser->scope->job->buffers)
        ug_guess_offer(&guess, buffer->name);
    return FAIL(parser, "'%s' is not a buffer declared above this one%s", name,
                ug_guess_hint(parser->arena, &guess));
}

static node *parse_expression(struct parser *parser);

/* subscripts: ("[" expression "]")+, after the first "[". One subscript is a flat index. */
static node *parse_subscripts(struct parser *parser, const struct ug_buffer *buffer)
{
    node *index = closed_by(parser, parse_expression(parser), ']');
    size_t given = 1;
    for (; index && take(parser, '['); given++) {
        node *inner = closed_by(parser, parse_expression(parser), ']');
        if (!inner)
            return NULL;
        if (given >= buffer->shape.count)
            return FAIL(parser, "'%s' has more subscripts than dimensions", buffer->name);
        node *extent = integer(parser, UG_INT64, (int64_t)buffer->shape.items[given]);
        index =
            combine(parser, UG_EXPR_ADD, combine(parser, UG_EXPR_MULTIPLY, index, extent), inner);
    }
    if (index && given > 1 && given < buffer->shape.count)
        return FAIL(parser, "'%s' needs one subscript, or %zu", buffer->name, buffer->shape.count);
    return index;
}

/* read: name subscripts ("." name)? */
static node *parse_read(struct parser *parser, const char *name)
{
    const struct ug_buffer *buffer = find_buffer(parser->scope, name);
    if (!buffer)
        return fail_on_buffer(parser, name);
    if (!parser->scope->has_index)
        return FAIL(parser, "the values of '%s' cannot be read here, only count(%s)", name, name);
    node *index = parse_subscripts(parser, buffer);
    if (!index)
        return NULL;
    struct ug_field field = {.type = buffer->type};
    size_t position = 0;
    if (buffer->fields.count) {
        const char *wanted = take(parser, '.') ? take_name(parser) : "";
        while (position < buffer->fields.count &&
               strcmp(buffer->fields.items[position].name, wanted) != 0)
            position++;
        if (position == buffer->fields.count)
            return FAIL(parser, "name one of the fields of '%s', as in %s[i].%s", name, name,
                        buffer->fields.items[0].name);
        field = buffer->fields.items[position];
    }
    node *read = make(parser->arena, UG_EXPR_READ, UG_DOUBLE,
                      ug_expression_cast(parser->arena, index, UG_DOUBLE), NULL, NULL);
    read->buffer = *buffer;
    read->field = field;
    if (buffer == parser->scope->filling) {
        parser->scope->states[position].is_read = true;
        read->filled = &parser->scope->states[position].filled;
        read->varies = true;
    }
    return read;
}

static const struct builtin {
    const char *name;
    enum ug_operation operation;
} builtins[] = {
    {"uniform", UG_EXPR_UNIFORM}, {"normal", UG_EXPR_NORMAL}, {"loguniform", UG_EXPR_LOGUNIFORM},
    {"randint", UG_EXPR_RANDINT}, {"min", UG_EXPR_MIN},       {"max", UG_EXPR_MAX},
    {"abs", UG_EXPR_ABS},         {"labs", UG_EXPR_ABS},      {"llabs", UG_EXPR_ABS},
};

/* arguments: expression ("," expression)* ")" */
static bool parse_arguments(struct parser *parser, const char *name, size_t wanted, node *found[3])
{
    size_t count = 0;
    do {
        node *argument = parse_expression(parser);
        if (!argument)
            return false;
        if (count < wanted)
            found[count] = argument;
        count++;
    } while (take(parser, ','));
    if (!closed_by(parser, found[0], ')'))
        return false;
    return count == wanted ||
           ug_fail(parser->err, UG_CAUSE_CASE, UG_NOWHERE, "%s takes %zu argument%s, not %zu", name,
                   wanted, wanted == 1 ? "" : "s", count);
}

static node *parse_builtin(struct parser *parser, const struct builtin *builtin)
{
    enum ug_operation operation = builtin->operation;
    bool draws = operation >= UG_EXPR_UNIFORM && operation <= UG_EXPR_RANDINT;
    uint64_t number = parser->draws;
    parser->draws += draws;
    node *arguments[3] = {0};
    if (!parse_arguments(parser, builtin->name, operation == UG_EXPR_ABS ? 1 : 2, arguments))
        return NULL;
    if (operation == UG_EXPR_ABS)
        return make(parser->arena, operation, promoted(arguments[0]->type), arguments[0], NULL,
                    NULL);
    if (!draws)
        return combine(parser, operation, arguments[0], arguments[1]);
    if (!parser->scope->has_index)
        return FAIL(parser, "%s cannot be used here: it draws a value for each element",
                    builtin->name);
    enum ug_type type = operation == UG_EXPR_RANDINT ? UG_INT64 : UG_DOUBLE;
    node *draw =
        make(parser->arena, operation, type, ug_expression_cast(parser->arena, arguments[0], type),
             ug_expression_cast(parser->arena, arguments[1], type), NULL);
    draw->draw =
        (struct ug_draw){parser->scope->seed, ug_draw_stream(parser->scope->stream), 0, number};
    if (parser->scope->helm)
        draw->drawn = ug_drawn_open(parser->scope->helm, number, type == UG_INT64);
    draw->varies = true;
    return draw;
}

static node *parse_math(struct parser *parser, const char *name,
                        const struct ug_math_function *function, enum ug_type type)
{
    node *arguments[3] = {0};
    if (!parse_arguments(parser, name, function->unary ? 1 : function->binary ? 2 : 3, arguments))
        return NULL;
    for (size_t k = 0; k < 3 && arguments[k]; k++)
        arguments[k] = ug_expression_cast(parser->arena, arguments[k], type);
    node *call = make(parser->arena, UG_EXPR_CALL, type, arguments[0], arguments[1], arguments[2]);
    call->function = function;
    return function->result ? ug_expression_cast(parser->arena, call, function->result) : call;
}

/* call: "count" "(" name ")" | "sizeof" "(" type ")" | name "(" arguments */
static node *parse_call(struct parser *parser, const char *name)
{
    if (strcmp(name, "count") == 0) {
        const char *counted = take_name(parser);
        const struct ug_buffer *buffer = find_buffer(parser->scope, counted);
        return buffer ? closed_by(parser, integer(parser, UG_INT64, (int64_t)buffer->count), ')')
                      : fail_on_buffer(parser, counted);
    }
    if (strcmp(name, "sizeof") == 0) {
        enum ug_type type = take_type(parser);
        return type == UG_TYPE_COUNT ? fail_expecting(parser, "a type")
                                     : integer(parser, UG_UINT64, ug_types[type].size);
    }
    struct ug_guess guess = {name};
    ug_guess_offer(&guess, "count");
    for (size_t k = 0; k < UG_COUNT(builtins); k++) {
        if (strcmp(name, builtins[k].name) == 0)
            return parse_builtin(parser, &builtins[k]);
        ug_guess_offer(&guess, builtins[k].name);
    }
    for (const struct ug_math_function *known = ug_math_functions; known->name; known++) {
        size_t length = strlen(known->name);
        bool has_float = known->unary_float || !known->unary;
        if (strncmp(name, known->name, length) == 0 &&
            (!name[length] || (has_float && strcmp(name + length, "f") == 0)))
            return parse_math(parser, name, known, name[length] ? UG_FLOAT : UG_DOUBLE);
        ug_guess_offer(&guess, known->name);
    }
    return FAIL(parser, "unknown function '%s'%s", name, ug_guess_hint(parser->arena, &guess));
}

static node *look_up(struct parser *parser, const char *name)
{
    if (strcmp(name, "i") == 0)
        return parser->scope->has_index
                   ? make(parser->arena, UG_EXPR_INDEX, UG_INT64, NULL, NULL, NULL)
                   : FAIL(parser, "the index 'i' has no value here");
    UG_EACH (param, parser->scope->job->params)
        if (strcmp(name, param->name) == 0)
            return ug_is_float(param->type)
                       ? constant(parser, param->type,
                                  (union ug_number){.real = ug_decode(param->type, param->bits)})
                       : integer(parser, param->type, (int64_t)param->bits);
    if (find_buffer(parser->scope, name))
        return FAIL(parser, "'%s' is a buffer; write %s[i] or count(%s)", name, name, name);
    struct ug_guess guess = {name};
    UG_EACH (param, parser->scope->job->params)
        ug_guess_offer(&guess, param->name);
    for (const struct ug_math_constant *known = ug_math_constants; known->name; known++) {
        if (strcmp(name, known->name) == 0)
            return constant(parser, known->type, known->value);
        ug_guess_offer(&guess, known->name);
    }
    return FAIL(parser, "unknown name '%s'%s", name, ug_guess_hint(parser->arena, &guess));
}

/* primary: literal | name | read | call */
static node *parse_primary(struct parser *parser)
{
    const char *name = take_name(parser);
    if (*name)
        return take(parser, '(')   ? parse_call(parser, name)
               : take(parser, '[') ? parse_read(parser, name)
                                   : look_up(parser, name);
    if (!isdigit((unsigned char)parser->at[*parser->at == '.']))
        return fail_expecting(parser, "a value");
    enum ug_type type;
    union ug_number value;
    const char *end = ug_literal_parse(parser->at, &type, &value);
    if (!end)
        return FAIL(parser, "'%.*s' is not a number that C can hold in an integer, float or double",
                    (int)UG_MIN(strcspn(parser->at, " ,)]*/"), 40), parser->at);
    parser->at = end;
    return constant(parser, type, value);
}

static node *nested(struct parser *parser, node *(*parse)(struct parser *))
{
    if (++parser->nesting > 2 * MAX_NESTING)
        return FAIL(parser, "the expression is nested deeper than the limit of %d", MAX_NESTING);
    node *inner = parse(parser);
    parser->nesting--;
    return inner;
}

/* unary: ("+" | "-" | "!" | "~" | "(" type ")") unary | "(" expression ")" | primary */
static node *parse_unary(struct parser *parser)
{
    if (++parser->operands > MAX_OPERANDS)
        return FAIL(parser, "the expression is longer than the limit of %d terms", MAX_OPERANDS);
    char symbol = peek(parser);
    if (!symbol || !strchr("+-!~(", symbol))
        return parse_primary(parser);
    parser->at++;
    enum ug_type cast = symbol == '(' ? take_type(parser) : UG_TYPE_COUNT;
    if (symbol == '(' && cast == UG_TYPE_COUNT)
        return closed_by(parser, parse_expression(parser), ')');
    node *operand = nested(parser, parse_unary);
    if (!operand || symbol == '+')
        return operand;
    if (symbol == '(')
        return ug_expression_cast(parser->arena, operand, cast);
    if (symbol == '!')
        return combine(parser, UG_EXPR_EQUAL, operand, integer(parser, UG_INT32, 0));
    if (symbol == '-')
        return make(parser->arena, UG_EXPR_NEGATE, promoted(operand->type), operand, NULL, NULL);
    if (ug_is_float(operand->type))
        return FAIL(parser, "'~' needs an integer");
    return combine(parser, UG_EXPR_XOR, operand, integer(parser, UG_INT32, -1));
}

/* A symbol comes before any that is a prefix of it. */
static const struct infix {
    const char *symbol;
    int precedence;
    enum ug_operation operation;
} infixes[] = {
    {"||", 1, UG_EXPR_CHOOSE},   {"&&", 2, UG_EXPR_CHOOSE},     {"|", 3, UG_EXPR_OR},
    {"^", 4, UG_EXPR_XOR},       {"&", 5, UG_EXPR_AND},         {"==", 6, UG_EXPR_EQUAL},
    {"!=", 6, UG_EXPR_UNEQUAL},  {"<<", 8, UG_EXPR_SHIFT_LEFT}, {">>", 8, UG_EXPR_SHIFT_RIGHT},
    {"<=", 7, UG_EXPR_AT_MOST},  {">=", 7, UG_EXPR_AT_LEAST},   {"<", 7, UG_EXPR_LESS},
    {">", 7, UG_EXPR_GREATER},   {"+", 9, UG_EXPR_ADD},         {"-", 9, UG_EXPR_SUBTRACT},
    {"*", 10, UG_EXPR_MULTIPLY}, {"/", 10, UG_EXPR_DIVIDE},     {"%", 10, UG_EXPR_REMAINDER},
};

static const struct infix *next_infix(struct parser *parser)
{
    peek(parser);
    for (size_t k = 0; k < UG_COUNT(infixes); k++)
        if (strncmp(parser->at, infixes[k].symbol, strlen(infixes[k].symbol)) == 0)
            return &infixes[k];
    return NULL;
}

static node *apply(struct parser *parser, const struct infix *infix, node *left, node *right)
{
    if (infix->operation == UG_EXPR_CHOOSE)
        return infix->symbol[0] == '&'
                   ? choose(parser, left, truth(parser, right), integer(parser, UG_INT32, 0))
                   : choose(parser, left, integer(parser, UG_INT32, 1), truth(parser, right));
    if (infix->operation >= UG_EXPR_REMAINDER && ug_is_float(common_type(left, right)))
        return FAIL(parser, "'%s' needs integers; %s", infix->symbol,
                    infix->operation == UG_EXPR_REMAINDER ? "use fmod, or a cast"
                    : infix->operation == UG_EXPR_XOR     ? "for a power, use pow"
                                                          : "use a cast");
    return combine(parser, infix->operation, left, right);
}

/* binary: unary (infix binary)*, for operators of at least this precedence */
static node *parse_binary(struct parser *parser, int precedence)
{
    node *left = nested(parser, parse_unary);
    const struct infix *infix;
    while (left && (infix = next_infix(parser)) && infix->precedence >= precedence) {
        parser->at += strlen(infix->symbol);
        node *right = parse_binary(parser, infix->precedence + 1);
        left = right ? apply(parser, infix, left, right) : NULL;
    }
    return left;
}

/* conditional: binary ("?" expression ":" expression)? */
static node *parse_conditional(struct parser *parser)
{
    node *condition = parse_binary(parser, 1);
    if (!condition || !take(parser, '?'))
        return condition;
    node *yes = closed_by(parser, parse_expression(parser), ':');
    node *no = yes ? parse_expression(parser) : NULL;
    return no ? choose(parser, condition, yes, no) : NULL;
}

static node *parse_expression(struct parser *parser)
{
    return nested(parser, parse_conditional);
}

node *ug_expression_parse(struct ug_arena *arena, const char *text, const struct ug_scope *scope,
                          struct ug_error *err)
{
    struct parser parser = {.arena = arena, .scope = scope, .err = err, .at = text};
    node *root = parse_expression(&parser);
    return root && peek(&parser) ? fail_expecting(&parser, "an operator") : root;
}
