/* gpu/words.h: the words of command lines, as nvcc and the shell inside it write and read them. */
#pragma once
#include "base/text.h"

/* Split at blanks, with a shell's quotes and backslashes. Nothing is expanded. */
struct ug_strings ug_shell_words(struct ug_arena *arena, const char *text);
/* Those of a file, whose name may be relative to `root`. None if it cannot be read. */
struct ug_strings ug_file_words(struct ug_arena *arena, const char *root, const char *name);

/* `text` as one item of one of nvcc's lists, which are split at commas. */
const char *ug_list_item(struct ug_arena *arena, const char *text);
/* Adds -Xcompiler to an nvcc command, so that the host compiler gets `word` exactly as it is. */
void ug_pass_to_host(struct ug_arena *arena, struct ug_strings *command, const char *word);
/* Whether a shell takes every letter for itself. */
bool ug_is_plain_word(const char *word);
