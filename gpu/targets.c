#include "gpu/targets.h"

#include <stdlib.h>
#include <string.h>

/* What follows `prefix` in the first word that has it, or NULL. */
static const char *word_after(struct ug_strings command, const char *prefix)
{
    UG_EACH (word, command)
        if (ug_starts_with(*word, prefix))
            return *word + strlen(prefix);
    return NULL;
}

static const char *output_of(struct ug_strings command)
{
    for (size_t k = 1; k < command.count; k++)
        if (strcmp(command.items[k - 1], "-o") == 0)
            return command.items[k];
    return "";
}

static bool is_embedded(struct ug_commands commands, const char *ptx)
{
    UG_EACH (command, commands)
        UG_EACH (word, *command)
            if (ug_starts_with(*word, "--image") && ug_ends_with(*word, ptx))
                return true;
    return false;
}

struct ug_images ug_read_images(struct ug_arena *arena, struct ug_commands commands)
{
    struct ug_images images = {0};
    UG_EACH (compiler, commands) {
        const char *source = word_after(*compiler, "compute_"), *ptx = output_of(*compiler);
        if (!source || !ug_ends_with(compiler->items[0], "cicc"))
            continue;
        size_t before = images.count;
        UG_EACH (assembler, commands)
            if (word_after(*assembler, "-arch=sm_") && ug_strings_have(*assembler, ptx))
                UG_PUSH(arena, images,
                        (struct ug_image){source, word_after(*assembler, "-arch=sm_")});
        if (images.count == before || is_embedded(commands, ptx))
            UG_PUSH(arena, images, (struct ug_image){source});
    }
    return images;
}

static long number_of(const char *arch)
{
    return strtol(arch, NULL, 10);
}

/* 0 if it does not run. Machine code comes before PTX, then the newer, then the more specific. */
static long preference(const struct ug_image *image, long device)
{
    const char *arch = image->machine ? image->machine : image->source;
    long number = number_of(arch);
    bool is_exact = strchr(arch, 'a'), is_for_family = strchr(arch, 'f');
    if (number > device || (is_exact && number != device) ||
        ((image->machine || is_for_family) && number / 10 != device / 10))
        return 0;
    return (image->machine ? 1L << 30 : 0) + (number << 14) + (is_exact ? 1 << 13 : 0) +
           (is_for_family ? 1 << 12 : 0) + number_of(image->source);
}

static const struct ug_image *loaded_image(struct ug_images images, const char *device)
{
    const struct ug_image *best = NULL;
    UG_EACH (image, images)
        if (preference(image, number_of(device)) > (best ? preference(best, number_of(device)) : 0))
            best = image;
    return best;
}

struct ug_image ug_image_on_gpu(struct ug_images images, const char *device)
{
    const struct ug_image *image = loaded_image(images, device);
    if (!image)
        return (struct ug_image){device, device};
    const char *compiled = strchr(image->source, 'a') ? image->source : device;
    return (struct ug_image){image->source, image->machine ? image->machine : compiled};
}

static long distance(const struct ug_image *image, long device)
{
    long age = device - number_of(image->source);
    return age >= 0 ? age : device - age;
}

struct ug_image ug_image_to_emulate(struct ug_images images, const char *device)
{
    const struct ug_image *loaded = loaded_image(images, device), *nearest = images.items;
    UG_EACH (image, images)
        if (distance(image, number_of(device)) < distance(nearest, number_of(device)))
            nearest = image;
    struct ug_image image = loaded ? *loaded : *nearest;
    return (struct ug_image){image.source, image.machine ? image.machine : image.source};
}
