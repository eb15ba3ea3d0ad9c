/* reference/cudart/calls/captures.c: streams whose work goes into a graph. */
#include "reference/cudart/failures.h"
#include "reference/cudart/handles.h"
#include "reference/cudart/seam.h"
#include "reference/cudart/submit.h"

UG_STREAM_CALL(cudaStreamBeginCapture, _ptsz, (ug_handle handle, enum ug_capture_mode mode),
               (handle, mode))
{
    enum ug_cuda_code code;
    struct ug_cuda_stream *stream = ug_stream_of(handle, &code);
    if (!stream)
        return code;
    return mode > UG_CAPTURE_RELAXED ? ug_invalid("%u is no mode of capture", mode)
                                     : ug_begin_capture(stream, mode);
}

UG_STREAM_CALL(cudaStreamEndCapture, _ptsz, (ug_handle handle, ug_handle *made), (handle, made))
{
    enum ug_cuda_code code;
    struct ug_graph *graph;
    struct ug_cuda_stream *stream = ug_stream_of(handle, &code);
    if (!stream)
        return code;
    code = ug_end_capture(stream, &graph);
    if (made)
        *made = graph ? ug_new_handle(UG_GRAPH, graph) : 0;
    return code;
}

UG_STREAM_CALL(cudaStreamIsCapturing, _ptsz, (ug_handle handle, int *status), (handle, status))
{
    enum ug_cuda_code code;
    if (!status)
        return ug_no_result();
    const struct ug_cuda_stream *stream = ug_stream_of(handle, &code);
    if (stream)
        *status = stream->capture ? 1 + stream->capture->is_spoilt : 0;
    return code;
}

UG_CALL(cudaThreadExchangeStreamCaptureMode, (enum ug_capture_mode * mode), (mode))
{
    if (!mode || *mode > UG_CAPTURE_RELAXED)
        return ug_invalid("it is given no mode of capture");
    *mode = ug_exchange_capture_mode(*mode);
    return UG_CUDA_SUCCESS;
}
