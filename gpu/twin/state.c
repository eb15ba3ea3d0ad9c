#include "gpu/twin/state.h"

#include <string.h>

#include "gpu/twin/elf.h"

/* Names with two underscores are the compilers' and the libraries', but for Fortran's modules. */
static bool is_users(const char *symbol)
{
    return strstr(symbol, "_MOD_") ||
           !(strstr(symbol, "__") || strchr(symbol, '@') || ug_starts_with(symbol, "completed.") ||
             ug_starts_with(symbol, "DW.ref.") || ug_starts_with(symbol, "_ZT") ||
             ug_listed(symbol, "_DYNAMIC _GLOBAL_OFFSET_TABLE_"));
}

/* The linker has dropped those that `run` does not reach. */
static bool host_has_variables(struct ug_arena *arena, const char *program)
{
    struct ug_bytes file = ug_map(program);
    struct ug_strings variables = ug_elf_symbols(arena, file, UG_SYMBOL_VARIABLE);
    bool found = !file.size;
    UG_EACH (name, variables)
        found |= is_users(*name);
    ug_unmap(file);
    return found;
}

/* Those whose names have a $, or start with __, are the compiler's. */
static bool device_has_variables(struct ug_arena *arena, const char *ptx)
{
    char *rest = ug_strdup(arena, ptx);
    for (char *line; (line = strsep(&rest, "\n")) && rest;) {
        if (*line != '.' || !(strstr(line, ".global ") || strstr(line, ".const ")) ||
            strstr(line, ".ptr"))
            continue;
        line[strcspn(line, "[=;")] = '\0';
        const char *name = "";
        for (const char *word; (word = strsep(&line, " "));)
            name = *word ? word : name;
        if (!strchr(name, '$') && !ug_starts_with(name, "__") &&
            (strstr(rest, ug_format(arena, ", %s;", name)) ||
             strstr(rest, ug_format(arena, "[%s", name)) ||
             strstr(rest, ug_format(arena, "(%s)", name))))
            return true;
    }
    return false;
}

bool ug_keeps_state(struct ug_arena *arena, const struct ug_twin *twin, struct ug_units units)
{
    UG_EACH (unit, units)
        if (unit->shipping.ptx && device_has_variables(arena, unit->shipping.ptx))
            return true;
    return twin->libraries.count || twin->untwinned.count ||
           host_has_variables(arena, twin->program);
}
