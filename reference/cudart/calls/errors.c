/* reference/cudart/calls/errors.c: the thread's last error, and errors' names. */
#include "reference/cudart/codes.h"
#include "reference/cudart/failures.h"
#include "reference/cudart/real.h"
#include "reference/cudart/seam.h"

UG_GIVES(enum ug_cuda_code, cudaGetLastError, (void), (), ug_real_fetched_error(true))
{
    return ug_last_error(true);
}

UG_GIVES(enum ug_cuda_code, cudaPeekAtLastError, (void), (), ug_real_fetched_error(false))
{
    return ug_last_error(false);
}

UG_GIVES(const char *, cudaGetErrorName, (enum ug_cuda_code code), (code), 0)
{
    return ug_code_name(code);
}

UG_GIVES(const char *, cudaGetErrorString, (enum ug_cuda_code code), (code), 0)
{
    return ug_code_text(code);
}
