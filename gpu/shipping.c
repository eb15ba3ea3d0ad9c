/* gpu/shipping.c: the port's device code, as the user's flags compile it. */
#include "gpu/driver.h"
#include "gpu/resources.h"
#include "gpu/symbols.h"

static bool make_shipping(struct ug_workshop *shop, const void *context, struct ug_error *err)
{
    const struct ug_driver *driver = context;
    struct ug_arena *arena = shop->arena;
    const char *source = ug_save(arena, shop->scratch, "driver.cu", driver->text, err), *log, *ptx;
    struct ug_strings command = ug_nvcc_command(arena, driver->build->tools, &driver->flags);
    ug_strings_join(arena, &command, driver->flags.device);
    UG_ADD(arena, &command, "-lineinfo", "-Xptxas=-v", "-cubin", "--keep", "--keep-dir",
           shop->scratch, "-o", ug_format(arena, "%s/driver.cubin", shop->scratch), source);
    return source && ug_compile(shop, command, &log, err) &&
           (ptx = ug_load(arena, shop->scratch, "driver.ptx", err)) &&
           ug_save(arena, shop->folder, "ptx", ug_tidy_symbols(arena, ptx), err) &&
           ug_save(arena, shop->folder, "notes", ug_tidy_symbols(arena, log), err);
}

bool ug_lift_shipping(struct ug_arena *arena, const struct ug_build *build,
                      struct ug_lifted *lifted, struct ug_error *err)
{
    struct ug_driver driver;
    if (!ug_driver_make(arena, build, UG_FOR_DEVICE, &driver, err))
        return false;
    struct ug_recipe recipe = ug_driver_recipe(arena, &driver, "device code");
    recipe.make = make_shipping;
    char *log = ug_fetch_lifted(arena, &recipe, lifted, err);
    ug_read_resources(arena, log, lifted);
    return log;
}
