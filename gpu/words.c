#include "gpu/words.h"

#include <ctype.h>
#include <string.h>

#include "base/file.h"
#include "gpu/paths.h"

enum { OPTIONS_LIMIT = 1 << 20 };

struct ug_strings ug_shell_words(struct ug_arena *arena, const char *text)
{
    struct ug_strings words = {0};
    while (*(text += strspn(text, " \t\r\n"))) {
        struct ug_writer word = {arena};
        for (char quote = 0; *text && (quote || !strchr(" \t\r\n", *text)); text++) {
            if (quote ? *text == quote : *text == '"' || *text == '\'') {
                quote = quote ? 0 : *text;
                continue;
            }
            text +=
                *text == '\\' && text[1] && (!quote || (quote == '"' && strchr("\"$`\\", text[1])));
            ug_put_bytes(&word, text, 1);
        }
        UG_ADD(arena, &words, ug_written(&word));
    }
    return words;
}

struct ug_strings ug_file_words(struct ug_arena *arena, const char *root, const char *name)
{
    struct ug_error ignored;
    const char *text =
        ug_file_read(arena, ug_path_from(arena, root, name), OPTIONS_LIMIT, NULL, &ignored);
    return ug_shell_words(arena, text ? text : "");
}

static bool is_plain(char letter)
{
    return isalnum((unsigned char)letter) || (unsigned char)letter >= 0x80 ||
           strchr("_-+=./:@%,", letter);
}

bool ug_is_plain_word(const char *word)
{
    while (*word && is_plain(*word))
        word++;
    return !*word;
}

const char *ug_list_item(struct ug_arena *arena, const char *text)
{
    struct ug_writer item = {arena};
    for (; *text; text++)
        ug_putf(&item, "%s%c", strchr("\\,\"", *text) ? "\\" : "", *text);
    return ug_written(&item);
}

void ug_pass_to_host(struct ug_arena *arena, struct ug_strings *command, const char *word)
{
    struct ug_writer quoted = {arena};
    for (; *word; word++)
        ug_putf(&quoted, "%s%c", is_plain(*word) ? "" : "\\", *word);
    UG_ADD(arena, command, "-Xcompiler", ug_list_item(arena, ug_written(&quoted)));
}
