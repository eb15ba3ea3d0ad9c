/* reference/guest/layers.h: finds where a program's path leads, in the overlay or under it. For one
 * thread at a time, which is outside.
 *
 * The program's /a/b is OVERLAY/files/a/b once it has changed. Any other OVERLAY/NAME/a/b stands
 * for /a/b too, and is a listing. */
#pragma once
#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>

enum ug_layer {
    UG_IN_NEITHER,
    UG_IN_OVERLAY,
    UG_IN_USERS,
    UG_IN_KERNEL, /* under /proc or /sys, whether or not it is there */
};

struct ug_layered {
    char name[PATH_MAX]; /* the program's: absolute, with no link, `.` or `..` */
    char copy[PATH_MAX]; /* its place in the overlay */
    enum ug_layer layer;
    struct stat info; /* zero if it is not there */
    bool ends_in_slash;
};

/* False, with errno, if the way to it is barred. That its last part is missing is no failure. */
bool ug_layers_find(struct ug_layered *file, int at, const char *path, bool follows);
/* Moves to an entry of this folder, and back. */
bool ug_layers_descend(struct ug_layered *file, const char *entry);
void ug_layers_ascend(struct ug_layered *file);

const char *ug_layers_place(const struct ug_layered *file);
/* Whether the user has a file of this name that the program has not removed. */
bool ug_layers_show_users(const struct ug_layered *file);
/* From now on, the user's file and all below it are gone. */
void ug_layers_hide_users(const struct ug_layered *file);

/* Also if it is that folder. */
bool ug_is_under(const char *path, const char *folder);
/* The program's path of an open file, or of AT_FDCWD. */
bool ug_layers_name(char name[PATH_MAX], int descriptor);
