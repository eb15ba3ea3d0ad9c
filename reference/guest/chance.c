/* The sources of randomness. Each thread has a sequence of its own, so that how they interleave
 * does not matter. */
#include "reference/guest/chance.h"

#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "reference/guest/interpose.h"

enum { LINUX_MOST_PIDS = 1 << 22 };

/* Until then, read() need not ask what it is reading. */
static _Atomic bool has_opened_device;

static uint64_t draw(void)
{
    static __thread uint64_t drawn __attribute__((tls_model("initial-exec")));
    return ug_scramble(ug_scramble(ug_surroundings()->seed, ug_thread_lineage()), drawn++);
}

static ssize_t fill(void *bytes, size_t size)
{
    for (size_t done = 0; done < size; done += sizeof(uint64_t)) {
        uint64_t bits = draw();
        memcpy((char *)bytes + done, &bits, size - done < sizeof bits ? size - done : sizeof bits);
    }
    return size;
}

pid_t ug_seeded_pid(void)
{
    return LINUX_MOST_PIDS + 1 + ug_scramble(~ug_surroundings()->seed, 0) % LINUX_MOST_PIDS;
}

static ssize_t get_random(void *bytes, size_t size, unsigned flags)
{
    return ug_surrounded() ? fill(bytes, size) : UG_LIBC(getrandom)(bytes, size, flags);
}
UG_STANDS_FOR(get_random, getrandom);

static int get_entropy(void *bytes, size_t size)
{
    int status = UG_LIBC(getentropy)(bytes, size);
    if (status == 0 && ug_surrounded())
        fill(bytes, size);
    return status;
}
UG_STANDS_FOR(get_entropy, getentropy);

static uint32_t get_word(void)
{
    return ug_surrounded() ? draw() : UG_NEXT(get_word, arc4random)();
}
UG_STANDS_FOR(get_word, arc4random);

static void get_bytes(void *bytes, size_t size)
{
    if (ug_surrounded())
        fill(bytes, size);
    else
        UG_NEXT(get_bytes, arc4random_buf)(bytes, size);
}
UG_STANDS_FOR(get_bytes, arc4random_buf);

static uint32_t get_word_below(uint32_t bound)
{
    if (!ug_surrounded())
        return UG_NEXT(get_word_below, arc4random_uniform)(bound);
    return bound ? draw() % bound : 0;
}
UG_STANDS_FOR(get_word_below, arc4random_uniform);

/* std::random_device::_M_getval, which asks the processor itself. */
static unsigned get_device_word(void *device)
{
    return ug_surrounded() ? draw()
                           : UG_NEXT(get_device_word, _ZNSt13random_device9_M_getvalEv)(device);
}
UG_STANDS_FOR(get_device_word, _ZNSt13random_device9_M_getvalEv);

bool ug_is_random_device(int descriptor)
{
    struct stat info;
    return descriptor >= 0 && fstat(descriptor, &info) == 0 && S_ISCHR(info.st_mode) &&
           (info.st_rdev == makedev(1, 8) || info.st_rdev == makedev(1, 9));
}

int ug_seeded_descriptor(int descriptor)
{
    if (!has_opened_device && ug_surrounded() && ug_is_random_device(descriptor))
        has_opened_device = true;
    return descriptor;
}

static ssize_t seeded(int descriptor, void *bytes, ssize_t got)
{
    bool is_random = has_opened_device && ug_surrounded() && ug_is_random_device(descriptor);
    return is_random && got > 0 ? fill(bytes, got) : got;
}

static ssize_t read_bytes(int descriptor, void *bytes, size_t size)
{
    return seeded(descriptor, bytes, UG_NEXT(read_bytes, read)(descriptor, bytes, size));
}
UG_STANDS_FOR(read_bytes, read);

static ssize_t read_checked(int descriptor, void *bytes, size_t size, size_t room)
{
    ssize_t got = UG_NEXT(read_checked, __read_chk)(descriptor, bytes, size, room);
    return seeded(descriptor, bytes, got);
}
UG_STANDS_FOR(read_checked, __read_chk);

static ssize_t read_at(int descriptor, void *bytes, size_t size, off_t offset)
{
    return seeded(descriptor, bytes, UG_NEXT(read_at, pread)(descriptor, bytes, size, offset));
}
UG_STANDS_FOR(read_at, pread);
UG_STANDS_FOR(read_at, pread64);

static ssize_t read_stream(void *device, char *bytes, size_t size)
{
    (void)device;
    return fill(bytes, size);
}

static int close_stream(void *device)
{
    return fclose(device);
}

/* A stream reads by ways within libc, where nothing can stand in. */
FILE *ug_seeded_stream(FILE *stream)
{
    if (!stream || !ug_surrounded() || !ug_is_random_device(ug_seeded_descriptor(fileno(stream))))
        return stream;
    FILE *ours =
        fopencookie(stream, "r+", (cookie_io_functions_t){read_stream, .close = close_stream});
    if (!ours)
        ug_refuse("runs out of memory");
    ours->_fileno = fileno(stream); /* std::ifstream reads from that */
    return ours;
}
