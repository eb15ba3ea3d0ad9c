#include "reference/guest/coverage.h"

#include <link.h>
#include <stdlib.h>

#include "base/chart.h"
#include "reference/guest/statements.h"

struct host_point {
    const char *path;
    struct ug_waypoint waypoint;
};

struct host_function {
    uint64_t key;
    uint32_t namesake; /* the one before it with its key, from 1 */
    bool has_head, has_run, is_in_reach;
    UG_LIST(uint64_t) references;
    UG_LIST(struct host_point) points; /* its head first */
};

static UG_LIST(struct host_function) functions;
static struct ug_dictionary numbers, reached; /* by key */

struct chart_reader {
    const uint8_t *flags;
    const char *unit, *path;
};

static void read_point(struct chart_reader *reader, const char *record,
                       struct host_function *function)
{
    char *rest;
    struct ug_waypoint point = {.is_visited = reader->flags[strtoul(record + 1, &rest, 10)]};
    point.line = (int)strtol(rest, &rest, 10);
    if (*record == UG_CHART_DIRECTION) {
        point.branch = (int)strtol(rest, &rest, 10);
        point.outcome = rest + 1;
    }
    function->has_head |= *record == UG_CHART_ENTRY;
    function->has_run |= point.is_visited;
    UG_PUSH(&ug_guest.arena, function->points, (struct host_point){reader->path, point});
}

static void read_record(struct chart_reader *reader, const char *record)
{
    struct ug_arena *arena = &ug_guest.arena;
    struct host_function *last = functions.count ? &functions.items[functions.count - 1] : NULL;
    if (*record == UG_CHART_UNIT) {
        reader->unit = record + 1;
    } else if (*record == UG_CHART_FUNCTION) {
        uint64_t key = strtoull(record + 1, NULL, 10);
        uint32_t *number = ug_dictionary_at(arena, &numbers, &key, sizeof key);
        UG_PUSH(arena, functions, (struct host_function){key, *number});
        *number = (uint32_t)functions.count;
    } else if (*record == UG_CHART_FILE) {
        reader->path = ug_path_in_unit(record + 1, reader->unit);
    } else if (last && *record == UG_CHART_REFERENCE) {
        UG_PUSH(arena, last->references, strtoull(record + 1, NULL, 10));
    } else if (last) {
        read_point(reader, record, last);
    }
}

UG_UNSANITIZED static void read_notes(const char *at, const char *end, uint32_t alignment)
{
    while (at + sizeof(Elf64_Nhdr) <= end) {
        const Elf64_Nhdr *note = (const Elf64_Nhdr *)at;
        const char *chart = at + ug_aligned(sizeof *note + note->n_namesz, alignment);
        at = chart + ug_aligned(note->n_descsz, alignment);
        if (note->n_type != UG_CHART_VERSION || note->n_namesz != sizeof UG_CHART_NOTE ||
            strcmp((const char *)(note + 1), UG_CHART_NOTE) != 0)
            continue;
        struct chart_reader reader = {(const uint8_t *)chart + *(const int32_t *)chart};
        for (const char *record = chart + sizeof(int32_t); record < chart + note->n_descsz;
             record += strlen(record) + 1)
            read_record(&reader, record);
    }
}

static int read_image(struct dl_phdr_info *image, UG_UNUSED size_t size, UG_UNUSED void *context)
{
    for (const Elf64_Phdr *part = image->dlpi_phdr; part < image->dlpi_phdr + image->dlpi_phnum;
         part++) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        const char *start = (const char *)(image->dlpi_addr + part->p_vaddr);
        if (part->p_type == PT_NOTE)
            read_notes(start, start + part->p_memsz, part->p_align == 8 ? 8 : 4);
    }
    return 0;
}

static void reach(uint64_t root)
{
    struct ug_arena *arena = &ug_guest.arena;
    UG_LIST(uint64_t) pending = {0};
    UG_PUSH(arena, pending, root);
    while (pending.count) {
        uint64_t key = pending.items[--pending.count];
        if ((*ug_dictionary_at(arena, &reached, &key, sizeof key))++)
            continue;
        for (uint32_t number = ug_dictionary_get(&numbers, &key, sizeof key); number;
             number = functions.items[number - 1].namesake) {
            functions.items[number - 1].is_in_reach = true;
            UG_EACH (reference, functions.items[number - 1].references)
                UG_PUSH(arena, pending, *reference);
        }
    }
}

void ug_read_host_charts(void)
{
    dl_iterate_phdr(read_image, NULL);
    if (!ug_guest.brief.job)
        return;
    reach(ug_chart_key("__ulp_run"));
    UG_EACH (function, functions)
        if (function->has_run)
            reach(function->key);
    /* A kernel's stub on the host has its name. */
    UG_EACH (function, ug_guest.program->functions) {
        uint64_t key = ug_chart_key((*function)->name);
        (*function)->is_out_of_reach = !ug_dictionary_get(&reached, &key, sizeof key);
    }
}

static bool has_line(const struct ug_coverage *coverage, const struct host_point *point)
{
    UG_EACH (file, coverage->files)
        if (strcmp(file->path, point->path) == 0)
            UG_EACH (line, file->lines)
                if (line->line == point->waypoint.line)
                    return true;
    return false;
}

/* `run` is the test, and not what is tested. */
static void leave_out_case_file(struct ug_coverage *coverage)
{
    uint64_t key = ug_chart_key("__ulp_run");
    uint32_t number = ug_dictionary_get(&numbers, &key, sizeof key);
    const struct host_point *first = number ? functions.items[number - 1].points.items : NULL;
    size_t kept = 0;
    UG_EACH (file, coverage->files)
        if (!first || strcmp(file->path, first->path) != 0)
            coverage->files.items[kept++] = *file;
    coverage->files.count = kept;
}

void ug_add_host_coverage(void)
{
    const struct ug_account *account = &ug_guest.account;
    struct ug_run *run = &ug_guest.account.run;
    struct ug_coverage host = {0};
    UG_EACH (function, functions) {
        /* What is __host__ __device__ need not run on both, whose compilers differ on its lines. */
        bool is_devices = !function->has_run && function->has_head &&
                          has_line(&run->coverage, function->points.items);
        if (!is_devices && (function->is_in_reach || !ug_guest.brief.job))
            UG_EACH (point, function->points)
                ug_coverage_add(&ug_guest.arena, &host, point->path, point->waypoint);
    }
    if (account->signal)
        host.partial = "a signal ended the run";
    else if (ug_guest.brief.job && !run->outputs)
        host.partial = "the host code exited early";
    ug_coverage_merge(&run->arena, &run->coverage, &host);
    leave_out_case_file(&run->coverage);
}
