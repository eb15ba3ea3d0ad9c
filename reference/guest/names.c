/* reference/guest/names.c: what the user's source calls an argument. Compiled code has lost that,
 * and a wrong guess costs only a name in a message, so the line's text is enough. */
#include <ctype.h>

#include "base/file.h"
#include "reference/guest/statements.h"
#include "reference/guest/surroundings.h"

enum { LARGEST_SOURCE = 16 << 20, LONGEST_CALL = 2000 };

static struct ug_dictionary source_numbers, name_numbers;
static UG_LIST(const char *) texts;

static const char *keep(uint32_t *number, const char *text)
{
    UG_PUSH(&ug_guest.arena, texts, text);
    *number = (uint32_t)texts.count;
    return text;
}

/* From there to the file's end; "" if it cannot be read. */
static const char *text_at(struct ug_place place)
{
    uint32_t *number =
        ug_dictionary_at(&ug_guest.arena, &source_numbers, place.file, strlen(place.file));
    if (!*number) {
        struct ug_error ignored;
        ug_step_outside();
        keep(number, ug_file_read(&ug_guest.arena, place.file, LARGEST_SOURCE, NULL, &ignored));
        ug_step_inside();
    }
    const char *text = texts.items[*number - 1];
    for (int line = 1; text && line < place.line; line++)
        text = (text = strchr(text, '\n')) ? text + 1 : NULL;
    return text ? text : "";
}

static bool is_in_name(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

/* The comma or bracket that ends the argument at `text`, or NULL. */
static const char *end_of_argument(const char *text)
{
    int depth = 0;
    for (const char *at = text; *at && at < text + LONGEST_CALL; at++) {
        if (*at == '"')
            for (at++; *at && at[1] && *at != '"'; at++)
                at += *at == '\\' && at[2];
        if (!*at || (!depth && (*at == ',' || *at == ')')))
            return *at ? at : NULL;
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
    }
    return NULL;
}

/* The first variable, with its members, that is outside any cast. */
static const char *variable_in(const char *text, const char *end)
{
    for (const char *at = text; at < end; at++) {
        const char *close = *at == '(' ? end_of_argument(at + 1) : NULL;
        const char *next = close ? close + 1 + strspn(close + 1, " ") : end;
        if (next < end && (is_in_name(*next) || strchr("&(", *next)))
            at = close;
        if (!is_in_name(*at))
            continue;
        const char *start = at, *whole = NULL;
        for (size_t link = 1; link; at += link) {
            while (is_in_name(*at))
                at++;
            whole = *at == '(' && whole ? whole : at;
            link = *at == '.' ? 1 : at[0] == '-' && at[1] == '>' ? 2 : 0;
        }
        if (*at == '<' && memchr(at, '>', end - at))
            at = memchr(at, '>', end - at);
        else if (!isdigit((unsigned char)*start) && (whole < at || (*at != '(' && *at != ':')))
            return ug_strndup(&ug_guest.arena, start, whole - start);
    }
    return NULL;
}

static const char *find_name(const char *function, struct ug_place place, int k)
{
    const char *line = text_at(place);
    /* cudaMemcpy_ptds is spelt cudaMemcpy, and in C++ cudaMallocHost calls cudaHostAlloc. */
    function += strspn(function, "_");
    if (strcmp(function, "cudaHostAlloc") == 0 &&
        memmem(line, strcspn(line, "\n"), "cudaMallocHost", strlen("cudaMallocHost")))
        function = "cudaMallocHost";
    const char *at = memmem(line, strcspn(line, "\n"), function, strcspn(function, "_"));
    at = at ? strchr(at, '(') : NULL;
    for (; at && k > 0; k--)
        at = (at = end_of_argument(at + 1)) && *at == ',' ? at : NULL;
    const char *end = at ? end_of_argument(at + 1) : NULL;
    return end ? variable_in(at + 1, end) : NULL;
}

const char *ug_guest_argument_name(int k)
{
    uint32_t line = ug_callers_line();
    if (!line || !__ulp_thread.call->operation)
        return NULL;
    uint64_t key = ug_key_of_call((uint32_t)k);
    uint32_t number = ug_dictionary_get(&name_numbers, &key, sizeof key);
    if (number)
        return texts.items[number - 1];
    const char *name = find_name(__ulp_thread.call->operation, ug_place_of_line(line), k);
    return keep(ug_dictionary_at(&ug_guest.arena, &name_numbers, &key, sizeof key), name);
}
