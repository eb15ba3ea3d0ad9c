#include "harness/init/request.h"

#include "gpu/paths.h"
#include "gpu/twin/gcc.h"

struct ug_code ug_code_of(struct ug_arena *arena, const struct ug_draft_request *request,
                          struct ug_strings paths, bool is_port)
{
    struct ug_code code = request->code;
    code.is_port = is_port;
    UG_EACH (path, paths)
        UG_PUSH(arena, code.files, ug_path_from(arena, code.root, *path));
    return code;
}

bool ug_read_sides(struct ug_arena *arena, struct ug_draft_request *request,
                   struct ug_strings instances, struct ug_error *err)
{
    struct ug_code port = ug_code_of(arena, request, request->port, true);
    struct ug_code original = ug_code_of(arena, request, request->original, false);
    UG_EACH (path, request->original)
        if (ug_source_kind_of(*path, NULL) == UG_FORTRAN_SOURCE)
            return ug_fail(err, UG_CAUSE_UNSUPPORTED, (struct ug_place){*path},
                           "a case's original is C or C++; `ulpgate run --original` takes Fortran");
    if ((original.files.count && !ug_read_signatures(arena, request->tools, &original, instances,
                                                     &request->functions, err)) ||
        !ug_read_signatures(arena, request->tools, &port, instances, &request->kernels, err))
        return false;
    if (!original.files.count)
        request->functions = request->kernels;
    return true;
}
