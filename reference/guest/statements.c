#include "reference/guest/statements.h"

#include <dlfcn.h>
#include <link.h>
#include <xxhash.h>

#include "base/file.h"
#include "base/text.h"
#include "reference/guest/surroundings.h"

static struct ug_dictionary line_numbers, file_numbers;
static UG_LIST(const char *) files;

static const char *folder_of_unit(const char *name)
{
    UG_EACH (unit, ug_guest.units)
        if (strcmp(unit->name, name) == 0)
            return unit->folder;
    return ug_guest.brief.root;
}

const char *ug_path_in_unit(const char *name, const char *unit)
{
    static const char compilers_folder[] = "/proc/self/cwd/";
    struct ug_arena *arena = &ug_guest.arena;
    name += ug_starts_with(name, compilers_folder) ? strlen(compilers_folder) : 0;
    name = *name == '/' ? name : ug_format(arena, "%s/%s", folder_of_unit(unit), name);
    return ug_canonical_path(arena, name);
}

static const char *true_path(const struct ug_hook_site *site)
{
    const char *key[] = {site->file, site->unit};
    uint32_t *number = ug_dictionary_at(&ug_guest.arena, &file_numbers, key, sizeof key);
    if (*number)
        return files.items[*number - 1];
    ug_step_outside();
    UG_PUSH(&ug_guest.arena, files, ug_path_in_unit(site->file, site->unit));
    ug_step_inside();
    *number = (uint32_t)files.count;
    return files.items[*number - 1];
}

static uint32_t number_line(const struct ug_hook_site *site)
{
    struct ug_place place = {true_path(site), (int)site->line};
    const char *key = ug_format(&ug_guest.arena, "%s:%d", place.file, place.line);
    uint32_t *line = ug_dictionary_at(&ug_guest.arena, &line_numbers, key, strlen(key));
    size_t *in_use = &ug_guest.device.numbering.sites.count;
    if (*line || *in_use == ug_guest.program->sites.count)
        return *line;
    *line = (uint32_t)(*in_use)++;
    ug_guest.program->sites.items[*line] = place;
    UG_EACH (promoted, ug_guest.brief.options.promoted)
        ug_guest_machine()->numbers->promoted[*line] |= ug_same_place(*promoted, place);
    return *line;
}

/* Where the site lies in its file is all that a second run is sure to share. */
static uint64_t key_of(const struct ug_hook_site *site)
{
    struct dl_find_object found = {0};
    _dl_find_object((void *)site, &found);
    return XXH3_64bits_withSeed(site->unit, strlen(site->unit),
                                (uintptr_t)site - (uintptr_t)found.dlfo_map_start);
}

struct ug_host_statement *ug_meet_statement(struct ug_hook_site *site)
{
    struct ug_host_statement *statement = UG_NEW(&ug_guest.arena, struct ug_host_statement, 1);
    site->state = statement;
    if (site->version != UG_HOOKS_VERSION) {
        ug_give_up(&ug_guest_machine()->now, UG_CAUSE_COMPILE,
                   "another release of ulpgate built this program: build it again");
        return statement;
    }
    statement->key = key_of(site);
    statement->line = site->file ? number_line(site) : 0;
    return statement;
}

uint64_t ug_key_of_call(uint32_t k)
{
    struct ug_hook_site *calls[] = {__ulp_thread.call, __ulp_thread.users_call};
    uint64_t keys[UG_COUNT(calls)];
    for (size_t n = 0; n < UG_COUNT(calls); n++)
        keys[n] = calls[n] ? ug_statement_of(calls[n])->key : 0;
    return XXH3_64bits_withSeed(keys, sizeof keys, k);
}
