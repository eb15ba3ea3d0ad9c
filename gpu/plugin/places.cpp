/* gpu/plugin/places.cpp: the user's line that a statement comes from, through any inlining. */
#include "gpu/plugin/plugin.hpp"

namespace ulp
{

/* In preprocessed code, a system header's macro makes part of the user's line look like a system
 * header's. So a file is judged by how it ends. */
static bool ends_as_system_header(const char *file)
{
    for (unsigned k = LINEMAPS_ORDINARY_USED(line_table); k-- > 0;) {
        const line_map_ordinary *map = LINEMAPS_ORDINARY_MAP_AT(line_table, k);
        if (LINEMAP_FILE(map) && !strcmp(LINEMAP_FILE(map), file))
            return LINEMAP_SYSP(map);
    }
    return true;
}

static bool is_generated_or_toolkit(const char *file)
{
    char *resolved = lrealpath(file);
    bool is_toolkit = begins(resolved, toolkit) || begins(file, toolkit);
    free(resolved);
    return is_toolkit || *file == '<' || begins(file, "/ulpgate/driver") ||
           strstr(file, ".cudafe1.") || strstr(file, ".fatbin.c");
}

static bool is_users(const expanded_location &where)
{
    static std::map<std::pair<std::string, bool>, bool> answers;
    auto key = std::make_pair(std::string(where.file), where.sysp);
    auto found = answers.find(key);
    if (found != answers.end())
        return found->second;
    return answers[key] = !is_generated_or_toolkit(where.file) &&
                          !(where.sysp && ends_as_system_header(where.file));
}

Place place_at(location_t location, tree block)
{
    for (;;) {
        expanded_location where = expand_location(location);
        if (where.file && where.line && is_users(where))
            return {where.file, where.line};
        while (block && TREE_CODE(block) == BLOCK && !inlined_function_outer_scope_p(block))
            block = BLOCK_SUPERCONTEXT(block);
        if (!block || TREE_CODE(block) != BLOCK)
            return {nullptr, 0};
        location = BLOCK_SOURCE_LOCATION(block);
        block = BLOCK_SUPERCONTEXT(block);
    }
}

} // namespace ulp
