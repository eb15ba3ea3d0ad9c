#include "reference/run/sighting.h"

static void transfer_memory(struct ug_stream *stream, struct ug_seen_memories *memory)
{
    UG_TRANSFER_LIST(stream, *memory);
    UG_EACH (each, *memory) {
        ug_transfer_text(stream, &each->name);
        UG_TRANSFER(stream, each->before, each->size);
        UG_TRANSFER(stream, each->after, each->size);
        UG_TRANSFER(stream, each->uses, each->size);
    }
}

void ug_transfer_sightings(struct ug_stream *stream, struct ug_sightings *sightings)
{
    UG_TRANSFER_LIST(stream, sightings->launches);
    UG_EACH (launch, sightings->launches) {
        ug_transfer_text(stream, &launch->name);
        ug_transfer_text(stream, &launch->symbol);
        ug_transfer_text(stream, &launch->place.file);
        UG_TRANSFER_LIST(stream, launch->arguments);
        UG_EACH (argument, launch->arguments)
            UG_TRANSFER(stream, argument->bytes, argument->size);
        transfer_memory(stream, &launch->memory);
    }
    UG_TRANSFER_LIST(stream, sightings->calls);
    UG_EACH (calls, sightings->calls) {
        ug_transfer_text(stream, &calls->name);
        ug_transfer_text(stream, &calls->symbol);
        UG_TRANSFER(stream, calls->types, calls->arity);
        UG_TRANSFER_LIST(stream, calls->arguments);
        transfer_memory(stream, &calls->memory);
    }
}

struct ug_seen_memory *ug_seen_at(struct ug_seen_memories memory, uint64_t address)
{
    struct ug_seen_memory *found = NULL;
    UG_EACH (each, memory)
        if (address - each->address < each->size + !found)
            found = each;
    return found;
}
