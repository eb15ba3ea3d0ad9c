/* gpu/plugin/chart.cpp: writes the note and the flags of base/chart.h.
 *
 * A flag is set by an asm with no operands. To gcc that touches no memory, so it gets no hook, and
 * stands in the way of no optimisation. */
#include "gpu/plugin/plugin.hpp"

namespace ulp
{

static const char flags_label[] = ".Lulp_flags";
static std::vector<std::string> chart_records;
static std::string charted_file;
static unsigned flag_count;

static void add_record(ug_chart_record kind, const std::string &text)
{
    chart_records.push_back(char(kind) + text);
}

static std::string chart_key_of(tree decl)
{
    cgraph_node *node = cgraph_node::get(decl);
    return std::to_string(
        ug_chart_key(symbol_name(node ? node->ultimate_alias_target()->decl : decl).c_str()));
}

void chart_function()
{
    add_record(UG_CHART_FUNCTION, chart_key_of(current_function_decl));
}

/* What a variable starts as is followed too: that is how a virtual function is reached. */
static tree chart_reference(tree *operand, int *, void *seen)
{
    tree decl = *operand;
    bool is_function = TREE_CODE(decl) == FUNCTION_DECL && !fndecl_built_in_p(decl);
    if ((!is_function && !(VAR_P(decl) && is_global_var(decl))) ||
        !static_cast<std::set<tree> *>(seen)->insert(decl).second)
        return NULL_TREE;
    if (is_function)
        add_record(UG_CHART_REFERENCE, chart_key_of(decl));
    else
        walk_tree(&DECL_INITIAL(decl), chart_reference, seen, nullptr);
    return NULL_TREE;
}

void chart_references(gimple *statement, std::set<tree> &seen)
{
    for (unsigned k = 0; k < gimple_num_ops(statement); k++)
        walk_tree(gimple_op_ptr(statement, k), chart_reference, &seen, nullptr);
}

void chart_point(ug_chart_record kind, unsigned flag, Place place, const std::string &rest)
{
    if (charted_file != place.file)
        add_record(UG_CHART_FILE, charted_file = place.file);
    add_record(kind, std::to_string(flag) + " " + std::to_string(place.line) + rest);
}

unsigned new_flag()
{
    return flag_count++;
}

gimple *flag_setter(unsigned flag)
{
    std::string address = flags_label + ("+" + std::to_string(flag));
    std::string text = "{movb $1, " + address + "(%%rip)|mov BYTE PTR " + address + "[rip], 1}";
    gasm *setter = gimple_build_asm_vec(text.c_str(), nullptr, nullptr, nullptr, nullptr);
    gimple_asm_set_volatile(setter, true);
    gimple_asm_set_inline(setter, true);
    return setter;
}

bool sets_flag(gimple *statement)
{
    gasm *assembly = dyn_cast<gasm *>(statement);
    return assembly && strstr(gimple_asm_string(assembly), flags_label);
}

static void write_record(const std::string &record)
{
    fputs("\t.string \"", asm_out_file);
    for (unsigned char letter : record)
        fprintf(asm_out_file, ISALNUM(letter) || letter == ' ' ? "%c" : "\\%03o", letter);
    fputs("\"\n", asm_out_file);
}

void write_chart(void *, void *)
{
    if (!asm_out_file || chart_records.empty())
        return;
    fprintf(asm_out_file,
            "\t.pushsection .bss\n%s:\t.zero %u\n\t.popsection\n"
            "\t.pushsection .note.ulpgate,\"a\",@note\n\t.balign 4\n"
            "\t.long %zu, .Lulp_chart_end - .Lulp_chart, %d\n\t.string \"%s\"\n\t.balign 4\n"
            ".Lulp_chart:\n\t.long %s - .\n",
            flags_label, flag_count + 1, sizeof UG_CHART_NOTE, UG_CHART_VERSION, UG_CHART_NOTE,
            flags_label);
    write_record(char(UG_CHART_UNIT) + unit_name);
    for (const std::string &record : chart_records)
        write_record(record);
    fputs(".Lulp_chart_end:\n\t.balign 4\n\t.popsection\n", asm_out_file);
}

} // namespace ulp
