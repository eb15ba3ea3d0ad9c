/* gpu/plugin/plugin.hpp: what the plugin's files share. main.cpp has the order of its passes. */
#pragma once
#include "base/chart.h"
#include "base/hooks.h"
#include "gpu/plugin/gcc.hpp"

namespace ulp
{

/* The tags of a value's lanes: one for a scalar, two for a complex number, one for each element of
 * a vector, and none for what is no number. */
using Tags = std::vector<tree>;

struct Number {
    tree value, tag;
};
using Numbers = std::vector<Number>;

inline bool begins(const std::string &text, const char *prefix)
{
    return text.rfind(prefix, 0) == 0;
}

/* values.cpp: types, as the hooks see them. */

ug_hook_type hook_type(tree type);
unsigned lane_count(tree type);
tree lane_type(tree type);
bool is_float(tree type);
bool is_scalar_number(tree type);
/* void and the chars, to which any pointer may be cast. */
bool is_bytes(tree type);
bool holds_numbers(tree type);
/* The type of all the scalars in `type`, or UG_HOOK_OTHER if they differ. */
ug_hook_type element_type(tree type);
tree word(uint64_t value);
tree tag_constant(uint32_t tag);
/* `tag` in each lane of a value of this type. */
Tags all_lanes(tree type, uint32_t tag);

/* places.cpp: whose code a statement is. */

struct Place {
    const char *file; /* NULL for a library's */
    int line;
};

/* The CUDA toolkit's folder, with no link in it and a closing slash. */
extern const char toolkit[];
Place place_at(location_t location, tree block);

/* symbols.cpp: base/hooks.h as gcc's trees. */

enum Symbol {
    LOAD,
    STORE,
    COPY,
    OPERATE,
    OPERATE3,
    BEFORE,
    AFTER,
    FRESH,
    OUTSIDE,
    TURN,
    INTEGERS,
    PAGES,
    ZONES,
    UNSET_TAG,
    THREAD,
    SITE
};

extern std::string unit_name;
void protect_symbols(const char *plugin);
/* Keeps it from gcc's garbage collector. */
void keep(tree node);
tree symbol(Symbol which);
std::string symbol_name(tree decl);
/* A null pointer for NULL. */
tree text_constant(const char *text);
/* The address of a new site. */
tree new_site(Place place, const std::string &operation, ug_hook_type type, ug_hook_type from,
              bool result_is_unused, bool decides = false);

/* writer.cpp: adds statements at a position in the present function. */

class Writer
{
  public:
    struct Branch {
        edge skipped, taken; /* both NULL if it is always taken */
    };
    struct Loop {
        tree index, count;
    };

    location_t location = UNKNOWN_LOCATION;

    void before(gimple *statement);
    /* Where it has ended normally. False if it never does. */
    bool after(gimple *statement);
    void at_start(basic_block block);

    void add(gimple *statement);
    void assign(tree to, tree from);
    tree compute(tree expression);
    tree binary(tree_code code, tree a, tree b);
    tree test(tree_code code, tree a, tree b);
    tree convert(tree type, tree value);
    tree reinterpret(tree type, tree value);
    tree choose(tree condition, tree yes, tree no);
    /* Of two tags, or two guards. */
    tree either(tree a, tree b);
    tree call(Symbol hook, const std::vector<tree> &arguments);

    tree load(tree type, tree base, size_t offset);
    /* Of what changes only where gcc expects, so that it can be an instruction's operand. */
    tree peek(tree type, tree base, size_t offset);
    void store(tree base, size_t offset, tree value);
    tree offset(tree address, tree bytes);

    tree lane(tree value, unsigned index);
    tree from_lanes(tree type, const std::vector<tree> &lanes);
    tree bits(tree value);
    /* What `old` becomes if a hook answers with these bits. */
    tree from_bits(tree old, tree answer);

    /* What is added up to `close` runs only if `guard` is not zero, which is thought rare. */
    Branch open(tree guard);
    /* Just after `open`: it runs too if `test()` holds, which is computed only where needed. */
    template <typename Test> void or_if(Branch &branch, Test test)
    {
        if (!branch.taken)
            return;
        at_start(split_edge(branch.skipped));
        join(branch, test());
    }
    void close(Branch &branch);
    tree merge(const Branch &branch, tree skipped, tree taken);
    /* Runs at least once. */
    Loop open_loop(uint64_t count);
    void close_loop(const Loop &loop);

  private:
    gimple_stmt_iterator position;
    edge cut();
    void join(Branch &branch, tree guard);
};

/* needs.cpp: which integers need tags at run time. */

struct Needs {
    std::vector<bool> is_used, may_be_set; /* by SSA version */
};

Needs find_needs();
/* An assignment's operands; for a selection, those of its condition too. */
std::vector<tree> operands_of(gassign *assignment);

/* The function that is getting its hooks. */
struct Function {
    Writer out;
    Place place; /* of the present statement */
    bool is_librarys;
    Needs needs;
    std::map<tree, Tags> tags;
    std::map<tree, ug_hook_type> pointees; /* as prepare.cpp noted them */
    std::map<std::pair<tree, unsigned>, tree> homes;
    std::map<unsigned, tree> value_arrays;
    std::map<std::pair<const char *, int>, tree> line_sites;
    std::map<tree, tree> objects;                    /* bounds.cpp's: by variable or pointer */
    std::map<std::pair<gimple *, tree>, tree> roots; /* and those, by statement and operand */
    std::set<tree> unset;                            /* the values that variables start with */
    gimple *end_of_prologue;
    tree outer_users_call = NULL_TREE;
    tree variadic_slots = NULL_TREE, next_variadic = NULL_TREE;

    /* tags.cpp */
    Tags tags_of(tree value);
    Numbers numbers_of(tree value);
    bool wants_tags(tree name);
    /* Call it where `name` has been defined. */
    void set_tags(tree name, const Tags &given);
    /* Makes `statement` define a new name, which is returned; `define` then gives the old one. */
    tree detach_result(gimple *statement);
    void define(tree name, const Numbers &lanes);
    void open_phi(gphi *phi);
    void close_phi(gphi *phi);

    tree site(const std::string &operation, tree type, tree from, bool result_is_unused = false);
    tree line_site();
    /* Adds to what runs before all of the function's own code. */
    Writer prologue();
    tree is_wanted(tree site);
    /* Zero for no tag, and for a literal's. */
    tree beyond_literal(tree tag);
    tree temporary(size_t bytes);
    /* An array of `struct ug_hook_value`, and its elements. */
    tree values(unsigned count);
    void put_value(tree array, unsigned index, Number number);
};

/* operations.cpp */

struct Operation {
    std::string name;
    ug_hook_type type = UG_HOOK_OTHER, from = UG_HOOK_OTHER; /* where not those of its values */
    bool decides = false;
};

/* NULL if the hooks have none for it. */
const char *operation_name(tree_code code);
/* Has the guest answer for `result`, which is already computed; only where `only_if` holds. */
Number operate(Function &f, const Operation &operation, Number result, const Numbers &operands,
               tree only_if = NULL_TREE);
void hook_assignment(Function &f, gassign *assignment);
void hook_condition(Function &f, gcond *condition);

/* moves.cpp: false if the assignment computes something. */
bool follow_move(Function &f, gassign *assignment);
void follow_asm(Function &f, gasm *statement);

/* memory.cpp */

bool is_in_memory(tree reference);
bool is_bit_field(tree reference);
/* NULL if it has none. */
tree address_of(Function &f, tree reference);
tree size_of(Function &f, tree reference);
Tags load_tags(Function &f, tree type, tree address, bool are_used = true);
void store_tags(Function &f, tree address, tree value, const Tags &tags);
/* `from` is NULL, or may be at run time, to clear. */
void copy_tags(Function &f, tree to, tree from, tree size);
void hook_load(Function &f, gassign *assignment);
void hook_store(Function &f, gassign *assignment);

/* bounds.cpp */

/* For all the function's statements, before any gets its hooks. */
void find_objects(Function &f, const std::vector<gimple *> &statements);
void check_bounds(Function &f, gimple *statement);
/* Before a call, and again after it. */
void pass_objects(Function &f, gcall *call, bool has_returned);

/* unset.cpp */

/* In a call of .ANNOTATE, in place of a pointee. */
enum { UNSET = UG_HOOK_OTHER + 1 };

struct Variable {
    tree name, element_size;
};

/* Of a declaration, or of what alloca gave. */
Variable variable_of(tree variable);
/* Before optimisation, which takes an unset variable for whatever suits it. */
void unset_locals();
bool is_unset(gimple *statement);
/* False if the call needs other hooks too. */
bool hook_fresh(Function &f, gcall *call);
/* Guards: for the word at or around an address, and for a scalar that is to be stored there. */
tree holds_filler(Function &f, tree address, bool is_word);
bool may_be_filler(tree value);
tree looks_like_filler(Function &f, tree address, tree value);

/* loops.cpp */

struct OpenLoop {
    basic_block header;
    edge again;
    Place place;
    bool has_state; /* the next is all that its branches depend on */
    std::vector<tree> state;
};

std::vector<OpenLoop> find_open_loops();
void count_turns(Function &f, const OpenLoop &loop);

/* integers.cpp */
void check_integers(Function &f, gassign *assignment);

/* atomics.cpp: false if it is another kind of call. */
bool hook_atomic(Function &f, gcall *call);
void serialise_float_atomics();

/* slots.cpp: tags cross calls in __ulp_thread. */

/* A number, a pointer, or the address of a struct. */
struct Argument {
    Number number;
    tree struct_size;
};
using Arguments = std::vector<Argument>;

tree slot_base();
size_t passed_slot(unsigned index);
tree tag_if_equal(Function &f, tree base, size_t slot, tree value);
Arguments arguments_of(Function &f, gcall *call);
void pass_arguments(Function &f, const Arguments &arguments);
/* Gives the number of slots that the named parameters have. */
unsigned take_parameters(Function &f);
void pass_result(Function &f, greturn *statement);
void expect_result(Function &f, tree result);
Tags take_result(Function &f, tree result, bool may_be_foreign);

/* varargs.cpp */

void save_variadic(Function &f, unsigned named);
bool hook_variadic(Function &f, gcall *call);
void forward_variadic(Function &f, gcall *call, unsigned named);

/* math.cpp */

/* Before optimisation: which math functions have their address taken. */
void note_math_pointers();
bool hook_math(Function &f, gcall *call);
/* For a call through a pointer, which may be to a math function. */
Number hook_indirect_math(Function &f, gcall *call, Number result);

/* halves.cpp */

bool converts_halves(tree decl);
bool hook_halves(Function &f, gcall *call);

/* pointers.cpp */

/* The pointer that this one is an offset from, or NULL. */
tree pointer_source(tree pointer);
/* Fills in a value's `pointee` and `extent`. */
void describe_pointer(Function &f, tree array, unsigned index, tree pointer);

/* calls.cpp */

/* Names of the user's functions, each between plus signs. */
extern std::string watched_names;
/* Whether its calls have hooks even where this unit defines it. It is then never inlined. */
bool is_always_hooked(tree decl);
/* Whether it is a function at all, and not code that gcc writes in its place. */
bool is_real_call(gcall *call);
void hook_call(Function &f, gcall *call);
void hook_return(Function &f, greturn *statement);

/* prepare.cpp: keeps gcc's early passes from folding away what the hooks must see. */

void prepare_function();
void inline_if_small();
/* Undoes the hiding, and notes the pointees. */
void reveal(Function &f);

/* coverage.cpp */

/* What a block's last statement branches on; ERROR_MARK if it is no condition. */
struct Test {
    tree_code code;
    tree left, right;
    bool is_negated;
};

Test test_of(basic_block block);
std::vector<edge> edges_of(vec<edge, va_gc> *edges);
void cover_function();

/* failures.cpp */

std::set<basic_block> blocks_that_can_end_well();
/* An exception's edge is one too. */
bool is_failures_edge(edge way, const std::set<basic_block> &can_end_well);

/* wording.cpp */

/* A brace, or Fortran's `end`. */
bool only_closes(Place place);
bool starts_select(Place place);
bool may_have_users_branch(Place place);
/* Whether gcc's condition is true where the loop ends. */
bool tests_for_loops_end(Place place);
bool has_only_logical_operators(Place place);
/* Whether the line has part of something like !(a && b). */
bool is_in_negated_group(Place place);
/* For a line that starts with the colon of a ?:, where that began; otherwise the same. */
Place place_of_question_mark(Place place);

/* chart.cpp */

void chart_function();
void chart_references(gimple *statement, std::set<tree> &seen);
/* `rest` is what the record has after its line. */
void chart_point(ug_chart_record kind, unsigned flag, Place place, const std::string &rest);
unsigned new_flag();
gimple *flag_setter(unsigned flag);
bool sets_flag(gimple *statement);
void write_chart(void *, void *);

/* instrument.cpp */

bool must_stay_plain(tree decl);
void instrument_function();

} // namespace ulp
