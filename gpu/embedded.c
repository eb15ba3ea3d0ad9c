#include "gpu/embedded.h"

const char ug_prelude_source[] =
#include "gpu/prelude.cuh.inc"
    ;
const char ug_containers_source[] =
#include "gpu/containers.cuh.inc"
    ;
const char ug_cuda_calls_source[] =
#include "gpu/cuda_calls.cuh.inc"
    ;
const char ug_element_source[] =
#include "gpu/element.cuh.inc"
    ;
const char ug_exchange_source[] =
#include "gpu/exchange.h.inc"
    ;
const char ug_runner_source[] =
#include "gpu/runner.c.inc"
    ;
const char ug_host_source[] =
#include "gpu/host.c.inc"
    ;
const char ug_device_source[] =
#include "gpu/device.cu.inc"
    ;
const char ug_probe_source[] =
#include "gpu/probe.c.inc"
    ;
const char ug_load_source[] =
#include "gpu/load.cu.inc"
    ;
const char ug_lifter_checksum[] =
#include "gpu/checksum.inc"
    ;
