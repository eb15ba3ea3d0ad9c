#include "harness/check/recall.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <link.h>

#include "base/file.h"
#include "gpu/cache.h"
#include "gpu/diagnostics.h"
#include "gpu/paths.h"
#include "harness/check/record.h"
#include "harness/check/trial.h"

/* A quicker run is not worth the disk. */
static const double least_seconds = 0.2;

struct request {
    const struct ug_inquiry *inquiry;
    const char *kind;
    /* Makes the run. True if `kept` then holds a result that is worth keeping. */
    bool (*make)(void *subject, struct ug_run *kept);
    void *subject;
    bool *made;
};

static void add_inputs(struct ug_arena *arena, const struct ug_job *job, struct ug_strings *key)
{
    UG_EACH (param, job->params)
        UG_ADD(arena, key, param->text ? param->text : "",
               ug_format(arena, "%d %" PRIx64, param->type, param->bits));
    UG_EACH (buffer, job->buffers)
        UG_ADD(arena, key, ug_format(arena, "%zu %zu", buffer->count, buffer->element_size),
               buffer->bytes ? ug_digest(arena, buffer->bytes, buffer->count * buffer->element_size)
                             : "unwritten");
    UG_EACH (view, job->outputs)
        UG_ADD(arena, key,
               ug_format(arena, "%zu %d %zu %zu %zu", view->buffer, view->type, view->offset,
                         view->stride, view->count));
}

/* The program or shared library that holds this code. */
static const char *own_file(void)
{
    struct link_map *map = NULL;
    dladdr1(&least_seconds, &(Dl_info){0}, (void **)&map, RTLD_DL_LINKMAP);
    return map && *map->l_name ? map->l_name : "/proc/self/exe";
}

static struct ug_strings key_of(struct ug_arena *arena, const struct request *request)
{
    const struct ug_inquiry *inquiry = request->inquiry;
    struct ug_strings key = {0};
    UG_ADD(arena, &key, request->kind, ug_file_digest(arena, own_file()),
           inquiry->analysis[UG_ORIGINAL].identity);
    add_inputs(arena, &inquiry->spec->jobs[UG_ORIGINAL], &key);
    return key;
}

static const char *path_in(struct ug_arena *arena, const char *folder)
{
    return ug_format(arena, "%s/run", folder);
}

static bool make_and_keep(struct ug_workshop *shop, const void *context, struct ug_error *err)
{
    const struct request *request = context;
    struct ug_run kept = {0};
    double start = ug_now();
    *request->made = true;
    return request->make(request->subject, &kept) && ug_now() - start >= least_seconds &&
           ug_record_write(path_in(shop->arena, shop->folder), &kept,
                           request->inquiry->subject_count, err) &&
           ug_save(shop->arena, shop->folder, "root", request->inquiry->spec->root, err) &&
           ug_save(shop->arena, shop->folder, "case", request->inquiry->spec->path, err);
}

/* A kept run names the files of the copy of the case that made it. */
static bool rename_files(const struct ug_inquiry *inquiry, const char *folder, struct ug_run *run)
{
    struct ug_arena *arena = &run->arena;
    struct ug_error ignored;
    const char *root = ug_load(arena, folder, "root", &ignored),
               *path = ug_load(arena, folder, "case", &ignored);
    if (!root || !path) {
        ug_arena_free(arena);
        *run = (struct ug_run){0};
        return false;
    }
    UG_LIST(const char **) files = {0};
    UG_EACH (constant, run->constants)
        UG_PUSH(arena, files, &constant->place.file);
    UG_EACH (constant, run->derived)
        UG_PUSH(arena, files, &constant->place.file);
    UG_EACH (loss, run->losses)
        UG_PUSH(arena, files, &loss->file);
    UG_EACH (file, files)
        if (**file && strcmp(**file, path) == 0)
            **file = ug_strdup(arena, inquiry->spec->path);
        else if (**file && ug_is_user_file(&inquiry->tools, **file))
            **file =
                ug_true_paths(arena, inquiry->spec->root, ug_portable_path(arena, root, **file));
    return true;
}

/* True if `recalled` was filled from the cache; otherwise the run was made. */
static bool recall(struct request request, struct ug_run *recalled)
{
    const struct ug_inquiry *inquiry = request.inquiry;
    struct ug_arena scratch = {0};
    struct ug_error ignored;
    bool made = false;
    request.made = &made;
    struct ug_recipe recipe = {&inquiry->tools, inquiry->deadline,
                               .key = key_of(&scratch, &request), .make = make_and_keep,
                               .context = &request};
    const char *folder = ug_cached(&scratch, &recipe, &ignored);
    bool found = folder && !made &&
                 ug_record_read(path_in(&scratch, folder), recalled, inquiry->subject_count) &&
                 rename_files(inquiry, folder, recalled);
    ug_arena_free(&scratch);
    if (!found && !made)
        request.make(request.subject, &(struct ug_run){0});
    return found;
}

static bool execute(void *subject, struct ug_run *kept)
{
    struct ug_trial *trial = subject;
    const struct ug_inquiry *inquiry = trial->inquiry;
    trial->ran = ug_execute(inquiry->programs[trial->side], &inquiry->spec->jobs[trial->side],
                            &trial->options, &trial->run, &trial->error);
    *kept = trial->run;
    return ug_outputs_of(trial) && !trial->run.findings.count;
}

void ug_execute_or_recall(struct ug_trial *trial)
{
    const struct ug_run_options *options = &trial->options;
    char kind[32];
    snprintf(kind, sizeof kind, "exact at %d", options->precision);
    if (trial->side != UG_ORIGINAL || options->system != UG_SYSTEM_MPFR ||
        options->model != UG_MODEL_EXACT || options->substitutes.count || options->record)
        execute(trial, &(struct ug_run){0});
    else if (recall((struct request){trial->inquiry, kind, execute, trial}, &trial->run))
        trial->ran = true;
}

static bool run_natively(void *subject, struct ug_run *kept)
{
    struct ug_native *native = subject;
    struct ug_build build = ug_build_of(native->inquiry, native->side);
    build.deadline = native->deadline;
    native->ran =
        ug_native_run(&native->arena, &build, &native->options, &native->run, &native->error);
    kept->outputs = native->run.outputs;
    return native->ran && native->run.end == UG_NATIVE_FINISHED;
}

/* At a size that the executor runs, the native run takes less time than finding it would. */
void ug_run_or_recall(struct ug_native *native)
{
    const struct ug_inquiry *inquiry = native->inquiry;
    struct ug_run recalled = {0};
    if (native->side != UG_ORIGINAL || inquiry->emulated || !inquiry->analysis[UG_ORIGINAL].ptx) {
        run_natively(native, &recalled);
    } else if (recall((struct request){inquiry, "native", run_natively, native}, &recalled)) {
        ug_arena_adopt(&native->arena, &recalled.arena);
        native->run = (struct ug_native_run){.finished = 1, .outputs = recalled.outputs};
        native->ran = true;
    }
}
