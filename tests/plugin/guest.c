/* tests/plugin/guest.c: answers the hooks with a double beside each float.
 *
 * GUEST=trace also prints the hooks of lines from 1000 on, and GUEST=idle wants nothing. */
#include <link.h>
#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hooks.h"

enum {
    FIRST_TAG = 8,
    MOST_TAGS = 1 << 22,
    CELLS = 1 << 20,
    MOST_DATA = 32,
    FIRST_TRACED_LINE = 1000
};

// NOLINTBEGIN(bugprone-reserved-identifier)
uint8_t __ulp_pages[UG_HOOK_PAGES];
struct ug_hook_zone __ulp_zones[UG_HOOK_ZONES];
uint32_t __ulp_unset;
__thread struct ug_hook_thread __ulp_thread;
// NOLINTEND(bugprone-reserved-identifier)

static double wides[MOST_TAGS];
static uint32_t next_tag = FIRST_TAG;
static struct cell {
    const char *address;
    uint32_t tag;
} cells[CELLS];
static struct stretch {
    uintptr_t start, end;
} data[MOST_DATA];
static size_t data_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_idle, traces;
static int checks;

static void mark_page(uintptr_t address)
{
    __ulp_pages[(address >> UG_HOOK_PAGE_SHIFT) % UG_HOOK_PAGES] = 1;
}

/* No statement stores the floats that a program starts with, which are literals. */
static int note_data(struct dl_phdr_info *image, size_t size, void *context)
{
    (void)size, (void)context;
    for (size_t k = 0; k < image->dlpi_phnum && data_count < MOST_DATA; k++) {
        uintptr_t start = image->dlpi_addr + image->dlpi_phdr[k].p_vaddr;
        struct stretch *next = &data[data_count++];
        *next = (struct stretch){start, start + image->dlpi_phdr[k].p_filesz};
        for (uintptr_t at = start; at < next->end; at += 1 << UG_HOOK_PAGE_SHIFT)
            mark_page(at);
        mark_page(next->end);
    }
    return 1;
}

__attribute__((constructor)) static void begin(void)
{
    static struct ug_hook_object anywhere = {0, 1ULL << 47};
    for (size_t k = 0; k < UG_HOOK_ZONES; k++)
        __ulp_zones[k] = (struct ug_hook_zone){&anywhere, UG_HOOK_ZONE_SHIFT};
    const char *mode = getenv("GUEST");
    is_idle = mode && !strcmp(mode, "idle");
    traces = mode && !strcmp(mode, "trace");
    if (!is_idle)
        dl_iterate_phdr(note_data, NULL);
}

__attribute__((destructor)) static void end(void)
{
    if (checks)
        printf("%d checks\n", checks);
}

static bool is_traced(const struct ug_hook_site *site)
{
    return traces && site && site->file && site->line >= FIRST_TRACED_LINE;
}

static uint32_t tag_for(double wide)
{
    uint32_t tag = __atomic_fetch_add(&next_tag, 1, __ATOMIC_RELAXED);
    if (tag >= MOST_TAGS)
        abort();
    wides[tag] = wide;
    return tag;
}

static double plain(int type, uint64_t bits)
{
    union {
        uint64_t bits;
        float single;
        double wide;
    } as = {bits};
    if (type == UG_HOOK_FLOAT)
        return as.single;
    if (type == UG_HOOK_INT32)
        return (int32_t)bits;
    return type >= UG_HOOK_DOUBLE && type <= UG_HOOK_QUAD ? as.wide : (double)(int64_t)bits;
}

/* A literal means the shortest decimal of its float. */
static double wide_of(int type, uint64_t bits, uint32_t tag)
{
    double value = plain(type, bits);
    char text[32];
    if (tag != UG_HOOK_LITERAL || type != UG_HOOK_FLOAT)
        return tag == UG_HOOK_LOST ? NAN : tag >= FIRST_TAG ? wides[tag] : value;
    snprintf(text, sizeof text, "%.6g", value);
    return strtof(text, NULL) == value ? strtod(text, NULL) : value;
}

/* The address's cell, or else an empty one. */
static struct cell *cell_at(const char *address)
{
    size_t k = (uintptr_t)address * 0x9e3779b97f4a7c15 >> 44;
    while (cells[k].address && cells[k].address != address)
        k = (k + 1) % CELLS;
    return &cells[k];
}

static uint32_t tag_at(const char *address)
{
    pthread_mutex_lock(&lock);
    uint32_t tag = cell_at(address)->tag;
    pthread_mutex_unlock(&lock);
    for (size_t k = 0; !tag && k < data_count; k++)
        if ((uintptr_t)address >= data[k].start && (uintptr_t)address < data[k].end)
            return UG_HOOK_LITERAL;
    return tag;
}

static void set_tag(const char *address, uint32_t tag)
{
    pthread_mutex_lock(&lock);
    struct cell *cell = cell_at(address);
    if (tag || cell->address)
        *cell = (struct cell){address, tag};
    if (tag)
        mark_page((uintptr_t)address);
    pthread_mutex_unlock(&lock);
}

uint32_t __ulp_load(struct ug_hook_site *site, const void *address)
{
    (void)site;
    return tag_at(address);
}

void __ulp_store(struct ug_hook_site *site, void *address, uint64_t bits, uint32_t tag)
{
    (void)bits;
    site->is_wanted = !is_idle;
    if (!is_idle)
        set_tag(address, tag);
}

void __ulp_copy(struct ug_hook_site *site, void *to, const void *from, uint64_t size)
{
    (void)site;
    for (uint64_t k = 0; k < size && !is_idle; k++) {
        uint64_t at = (uintptr_t)to < (uintptr_t)from ? k : size - 1 - k;
        set_tag((char *)to + at, from ? tag_at((const char *)from + at) : 0);
    }
}

static double computed(const char *name, double a, double b, double c)
{
    const struct {
        const char *names;
        double value;
    } operations[] = {
        {" add ", a + b},
        {" sub ", a - b},
        {" mul ", a * b},
        {" div ", a / b},
        {" neg ", -a},
        {" convert ", a},
        {" abs ", fabs(a)},
        {" min fminf ", fmin(a, b)},
        {" max fmaxf ", fmax(a, b)},
        {" sqrt sqrtf ", sqrt(a)},
        {" sinf ", sin(a)},
        {" cosf ", cos(a)},
        {" expf ", exp(a)},
        {" powf powi ", pow(a, b)},
        {" fmaf ", fma(a, b, c)},
        {" copysignf ", copysign(a, b)},
        {" floorf ", floor(a)},
        {" j0f ", j0(a)},
        {" lt ", a < b},
        {" le ", a <= b},
        {" gt ", a > b},
        {" ge ", a >= b},
        {" eq ", a == b},
        {" ne ", a != b},
    };
    char word[64];
    snprintf(word, sizeof word, " %s ", name);
    for (size_t k = 0; k < sizeof operations / sizeof *operations; k++)
        if (strstr(operations[k].names, word))
            return operations[k].value;
    return NAN;
}

static bool is_real(int type)
{
    return type >= UG_HOOK_HALF && type <= UG_HOOK_QUAD;
}

static ug_hook_result answer(struct ug_hook_site *site, uint64_t bits, double a, double b, double c)
{
    if (is_traced(site))
        printf("%u %s\n", site->line, site->operation);
    double wide = computed(site->operation, a, b, c);
    if (is_real(site->type))
        return (ug_hook_result)tag_for(wide) << 64 | bits;
    if (site->type == UG_HOOK_INT32 && !strcmp(site->operation, "convert"))
        return (uint32_t)(int32_t)wide;
    bool decides = is_real(site->from) && site->type == UG_HOOK_UINT8 && (wide == 0 || wide == 1);
    return decides ? wide == 1 : bits;
}

ug_hook_result __ulp_operate(struct ug_hook_site *site, uint64_t result, uint64_t a, uint32_t a_tag,
                             uint64_t b, uint32_t b_tag)
{
    if (is_idle) {
        site->is_wanted = 0;
        return result;
    }
    int second = strcmp(site->operation, "powi") ? site->from : UG_HOOK_INT32;
    return answer(site, result, wide_of(site->from, a, a_tag), wide_of(second, b, b_tag), 0);
}

static double wide_value(struct ug_hook_value value)
{
    return wide_of(value.type, value.bits, value.tag);
}

ug_hook_result __ulp_operate3(struct ug_hook_site *site, uint64_t result,
                              const struct ug_hook_value operands[3])
{
    if (is_idle) {
        site->is_wanted = 0;
        return result;
    }
    return answer(site, result, wide_value(operands[0]), wide_value(operands[1]),
                  wide_value(operands[2]));
}

static void print_call(const struct ug_hook_site *site, const struct ug_hook_value *values,
                       uint32_t count)
{
    printf("%u %s%s", __ulp_thread.users_call->line, site->operation,
           site->result_is_unused ? " unused" : "");
    for (uint32_t k = 2; k < count; k++) {
        if (values[k].type < UG_HOOK_POINTER)
            printf(" %.10g", wide_value(values[k]));
        if (values[k].type == UG_HOOK_POINTER && values[k].pointee == UG_HOOK_FLOAT)
            printf(" floats:%lld", (long long)values[k].extent);
    }
    printf("\n");
}

static char *pointer_in(struct ug_hook_value value)
{
    char *pointer;
    memcpy(&pointer, &value.bits, sizeof pointer);
    return pointer;
}

void __ulp_before(struct ug_hook_site *site, const void *callee, struct ug_hook_value *values,
                  uint32_t count)
{
    (void)callee;
    site->is_wanted = !is_idle;
    if (is_traced(__ulp_thread.users_call))
        print_call(site, values, count);
    if (!strcmp(site->operation, "memcpy") || !strcmp(site->operation, "memmove"))
        __ulp_copy(site, pointer_in(values[2]), pointer_in(values[3]), values[4].bits);
    if (!strcmp(site->operation, "memset"))
        __ulp_copy(site, pointer_in(values[2]), NULL, values[4].bits);
}

void __ulp_after(struct ug_hook_site *site, struct ug_hook_value *values, uint32_t count)
{
    (void)count;
    if (is_idle)
        return;
    if (!strcmp(site->operation, "cabsf"))
        values[0].tag = tag_for(hypot(wide_value(values[2]), wide_value(values[3])));
    if (!strcmp(site->operation, "cexpf"))
        for (int k = 0; k < 2; k++)
            values[k].tag = tag_for(exp(wide_value(values[2])) *
                                    (k ? sin(wide_value(values[3])) : cos(wide_value(values[3]))));
    if (!strcmp(site->operation, "getpid"))
        values[0].bits = 42;
}

void __ulp_fresh(void *start, uint64_t size, const char *name, uint64_t element_size)
{
    (void)name, (void)element_size;
    memset(start, 0, size);
}

/* The programs are correct, so whatever these print fails their tests. */
void __ulp_outside(struct ug_hook_site *site, const struct ug_hook_object *object,
                   const void *address, uint64_t size, uint32_t writes)
{
    (void)address, (void)size, (void)writes;
    printf("line %u: outside %s\n", site->line, object->name);
}

void __ulp_turn(struct ug_hook_site *site, uint64_t turns, uint64_t change)
{
    if (!change)
        printf("line %u: stuck after %lu turns\n", site->line, turns);
}

void __ulp_integers(struct ug_hook_site *site, uint32_t sign, int32_t a, int32_t b)
{
    if (sign == '/')
        printf("line %u: %d / %d\n", site->line, a, b);
}

/* For the programs, which say what each float stands for; NaN for one that is lost. */
void expect(float value, double want)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    struct ug_hook_slot slot = __ulp_thread.passed[0];
    double wide = wide_of(UG_HOOK_FLOAT, bits, slot.bits == bits ? slot.tag : 0);
    if (is_idle)
        printf("%a\n", value);
    else if (isnan(want) ? !isnan(wide) : !(fabs(wide - want) <= 1e-13 * fabs(want)))
        printf("line %u: %.17g is not %.17g\n", __ulp_thread.users_call->line, wide, want);
    checks++;
}
