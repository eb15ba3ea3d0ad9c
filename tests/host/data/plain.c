/* See main.cu. */
#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wfree-nonheap-object"
#pragma GCC diagnostic ignored "-Wuninitialized"

#define IS(name) (strcmp(what, name) == 0)
#define APART __attribute__((noinline)) static
#define REQUIRE(condition) ((condition) ? (void)0 : abort())

/* What unwritten memory holds, which a program may also come by honestly. */
static volatile unsigned filler = 0x8df9f5c1;
static volatile int sink;
double table[6];
static jmp_buf back;

APART float sum(const float *x, int n)
{
    float total = 0;
    for (const float *end = x + n; x != end; x++)
        total += *x; // [passed] [swapped]
    return total;
}

APART void overrun(const char *what, int n)
{
    static short counts[4];
    float local[8] = {0}, other[12] = {0}, varying[n], *stacked = alloca(n * sizeof(float));
    float *grid = calloc(n * 1000, sizeof *grid), *neighbour = calloc(n * 1000, sizeof *grid);
    char *text = calloc(n, 1);
    if (IS("local"))
        local[n - 2] = 1; // [local]
    if (IS("passed"))
        sink = sum(local, 9);
    float *now = other, *next = local;
    for (int turn = 0; IS("swapped") && turn < n; turn++) {
        float *held = now;
        sink = sum(now, 12);
        now = next;
        next = held;
    }
    if (IS("varying"))
        varying[n] = 1; // [varying]
    if (IS("alloca"))
        stacked[-1] = 1; // [alloca]
    if (IS("global"))
        table[n] = 1; // [global]
    if (IS("static"))
        counts[n - 6]++; // [static]
    if (IS("row"))
        grid[(n + 1) * 1000 + 5] = 1; // [row]
    if (IS("byte"))
        text[n] = 0; // [byte]
    if (IS("memcpy"))
        memcpy(local, other, n * sizeof *local); // [memcpy]
    if (IS("too_long_a_name"))
        strcpy(text, what); // [too_long_a_name]
    if (IS("memset"))
        memset(text, 1, n + 1); // [memset]
    sink = sum(local, 8) + sum(varying, 0) + sum(stacked, 0) + sum(grid, 1) + sum(neighbour, 1) +
           counts[0] + text[0];
}

APART void misuse(const char *what, int n)
{
    int *block = calloc(n, sizeof *block), *volatile same = block, *volatile none = NULL, *unset;
    if (IS("inside"))
        free(same + 1); // [inside]
    if (IS("variable"))
        free(table); // [variable]
    free(block);
    if (IS("freed"))
        sink = same[3]; // [freed]
    if (IS("twice"))
        free(same); // [twice]
    if (IS("null"))
        none[2] = 1; // [null]
    if (IS("pointer"))
        *unset = 1; // [pointer]
}

APART void leave_unwritten(const char *what, int n)
{
    float total, local[4], *sums = malloc(n * sizeof *sums);
    int *order = malloc(n * sizeof *order), *huge = malloc(n << 26);
    for (int i = 0; i < n; i++)
        total += i; // [scalar]
    if (IS("scalar") && total > 1)
        sink = 1;
    local[0] = local[1] = local[3] = 1;
    if (IS("array") && local[n - 8] > 0) // [array]
        sink = 1;
    for (int i = 0; IS("accumulated") && i < n; i++)
        sums[i] += i; // [accumulated]
    if (IS("accumulated"))
        printf("%g\n", sums[3]);
    if (IS("index"))
        sink = local[order[1]];      // [index]
    if (IS("huge") && huge[n << 23]) // [huge]
        sink = 1;
    order[n - 1] = 0;
    order = realloc(order, 2 * n * sizeof *order);
    if (IS("regrown") && order[n - 1] == order[n]) // [regrown]
        sink = 1;
    free(huge);
}

APART int descend(int depth, int floor)
{
    return depth == floor ? 0 : descend(depth + 1, floor) + sink; // [recursion]
}

APART void never_end(const char *what, int n)
{
    if (IS("stuck"))
        for (float t = 1 << 24; t < 2e7f; t += 1) // [stuck]
            table[0] += t;
    if (IS("recursion"))
        sink = descend(0, -n);
    if (IS("division"))
        sink = 7 % (n - 10); // [division]
}

APART void jump_back(float *room)
{
    room[1] = 2;
    longjmp(back, 1);
}

APART void stay_within(int n)
{
    struct trailing {
        int count;
        float items[1];
    } *list = malloc(sizeof *list + n * sizeof(float));
    float square[3][4], *flat = square[0], *block = malloc(n * sizeof *block);
    float *volatile from_one = block - 1, *volatile from_far = block - (1L << 30);
    for (int i = 0; i < 12; i++)
        flat[i] = square[0][i] = 1;
    for (int i = 0; i < n; i++)
        from_one[i + 1] = list->items[i] = 1;
    REQUIRE(from_far[1L << 30] == 1 && sum(square[0], 12) + sum(list->items, n) == 12 + n);
    REQUIRE(sum(block + n, 0) == 0 && flat[block - flat] == 1);
    if (!setjmp(back))
        jump_back(flat);
    REQUIRE(square[0][1] == 2);
    int **rows = malloc(3000 * sizeof *rows);
    for (int i = 0; i < 3000; i++)
        (rows[i] = malloc((i % 9 + 1) * sizeof(int)))[i % 9] = i;
    for (int i = 0; i < 3000; i++) {
        REQUIRE(rows[i][i % 9] == i);
        free(rows[i]);
    }
    REQUIRE(descend(0, 300000) == 300000 * sink);
}

APART void leave_harmlessly(int n)
{
    struct padded {
        unsigned char flag;
        double value;
        unsigned low : 3, high : 5;
    } one, two, *many = malloc(n * sizeof *many);
    one.flag = filler & 0xff;
    one.low = 1;
    two = one;
    many[1] = two;
    memcpy(many + 2, many, 2 * sizeof *many);
    REQUIRE(many[3].flag > 1 && many[3].low == 1);
    float best, *scaled = malloc(sizeof *scaled);
    bool has_best = false;
    for (int i = 0; i < n; i++)
        if (!has_best | (i > best))
            best = i, has_best = true;
    REQUIRE(best == n - 1 && *scaled * (n - 10) + 1 == 1);

    unsigned *words = malloc(8 * sizeof *words), parsed;
    words[0] = filler;
    *(unsigned long *)&words[2] = (unsigned long)filler << 32;
    FILE *file = tmpfile();
    fwrite(words, 4, 1, file);
    fputs("\n12 and a line that is longer than its buffer\n", file);
    rewind(file);
    size_t room = 2;
    char *line = malloc(room);
    REQUIRE(fread(&words[4], 4, 1, file) == 1 && fscanf(file, "%u ", &parsed) == 1);
    REQUIRE(getline(&line, &room, file) > 20 && line[19] == 'l' && parsed == 12);
    REQUIRE(words[0] == filler && words[3] == filler && words[4] == filler);
}

void in_c(const char *what, int n)
{
    overrun(what, n);
    misuse(what, n);
    leave_unwritten(what, n);
    never_end(what, n);
    if (IS("correct")) {
        stay_within(n);
        leave_harmlessly(n);
    }
}
