/* Prints "sm_90 13000 NAME" for the GPU whose number is given, or why there is none. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

enum { CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };

#define CALL(name, types, ...) ((int(*) types)dlsym(driver, #name))(__VA_ARGS__)

int main(int count, char **arguments)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (!driver || count != 2) {
        fputs("the driver's library libcuda.so.1 is missing", stdout);
        return 1;
    }
    int device = 0, major = 0, minor = 0, version = 0;
    char name[256] = "";
    int status = CALL(cuInit, (unsigned), 0);
    if (!status)
        status = CALL(cuDeviceGet, (int *, int), &device, atoi(arguments[1]));
    if (status) {
        const char *reason = NULL;
        CALL(cuGetErrorString, (int, const char **), status, &reason);
        fputs(reason ? reason : "unknown error", stdout);
        return 1;
    }
    CALL(cuDeviceGetAttribute, (int *, int, int), &major, CAPABILITY_MAJOR, device);
    CALL(cuDeviceGetAttribute, (int *, int, int), &minor, CAPABILITY_MINOR, device);
    CALL(cuDeviceGetName, (char *, int, int), name, sizeof name, device);
    CALL(cuDriverGetVersion, (int *), &version);
    printf("sm_%d%d %d %s\n", major, minor, version, name);
    return 0;
}
