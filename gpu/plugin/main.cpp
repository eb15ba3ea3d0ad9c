/* gpu/plugin/main.cpp: where the plugin's passes stand among gcc's. */
#include "gpu/plugin/plugin.hpp"

int plugin_is_GPL_compatible; /* gcc loads none without it */

namespace ulp
{

class Pass : public gimple_opt_pass
{
  public:
    Pass(const char *name, void (*work)(), unsigned finish)
        : gimple_opt_pass(
              {GIMPLE_PASS, name, OPTGROUP_NONE, TV_PLUGIN_RUN, PROP_cfg, 0, 0, 0, finish}, g),
          work(work)
    {
    }

    unsigned execute(function *) override
    {
        work();
        return 0;
    }

  private:
    void (*work)();
};

static void insert(const char *plugin, opt_pass *pass, pass_positioning_ops side, const char *other)
{
    register_pass_info info = {pass, other, 1, side};
    register_callback(plugin, PLUGIN_PASS_MANAGER_SETUP, nullptr, &info);
}

static void start_unit(void *, void *)
{
    /* Neither a pragma nor an attribute may bring back fast math, or leave out the passes. */
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node)
    {
        if (DECL_FUNCTION_SPECIFIC_OPTIMIZATION(node->decl))
            DECL_FUNCTION_SPECIFIC_OPTIMIZATION(node->decl) = optimization_default_node;
    }
    note_math_pointers();
}

/* Fortran's library has no hooks, so its work is done inline. As flags, these would draw a warning
 * from the other languages. */
static void inline_fortran_library()
{
    flag_frontend_optimize = flag_inline_arg_packing = 1;
    flag_inline_matmul_limit = INT_MAX;
    flag_external_blas = flag_frontend_loop_interchange = 0;
}

} // namespace ulp

int plugin_init(plugin_name_args *plugin, plugin_gcc_version *version)
{
    using namespace ulp;
    /* gcc's own check also compares the installation's folder, which conda changes. */
    if (strcmp(version->basever, gcc_version.basever))
        return 1;
    for (int k = 0; k < plugin->argc; k++)
        if (!strcmp(plugin->argv[k].key, "unit") && plugin->argv[k].value)
            unit_name = plugin->argv[k].value;
        else if (!strcmp(plugin->argv[k].key, "watch") && plugin->argv[k].value)
            watched_names = std::string("+") + plugin->argv[k].value + "+";
    const char *name = plugin->base_name;
    protect_symbols(name);
    inline_fortran_library();
    flag_non_call_exceptions = 0; /* as a flag, this would take the other exceptions with it */
    register_callback(name, PLUGIN_ALL_IPA_PASSES_START, start_unit, nullptr);
    register_callback(name, PLUGIN_FINISH_UNIT, write_chart, nullptr);
    insert(name, new Pass("ulp_atomics", serialise_float_atomics, 0), PASS_POS_INSERT_AFTER, "cfg");
    insert(name, new Pass("ulp_prepare", prepare_function, 0), PASS_POS_INSERT_BEFORE, "ssa");
    insert(name, new Pass("ulp_coverage", cover_function, 0), PASS_POS_INSERT_BEFORE, "ssa");
    insert(name, new Pass("ulp_inline", inline_if_small, 0), PASS_POS_INSERT_BEFORE, "release_ssa");
    /* Here inlining has been cleaned up after, and no arithmetic has been rearranged. */
    insert(name, make_pass_lower_complex(g), PASS_POS_INSERT_BEFORE, "stdarg");
    insert(name, new Pass("ulp_hooks", instrument_function, TODO_update_ssa | TODO_cleanup_cfg),
           PASS_POS_INSERT_BEFORE, "stdarg");
    return 0;
}
