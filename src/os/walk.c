/* wh_walk, of folder.h. */
#include <errno.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/chars.h"
#include "base/numeric.h"
#include "base/writer.h"
#include "os/port.h"

typedef struct entered_folder {
    wh_file_id id;
    struct entered_folder *previous;
} entered_folder;

typedef struct walk_state {
    const wh_walker *walker;
    void *entered;          /* a search tree of entered_folder */
    entered_folder *latest; /* the same, as a list */
    size_t root_length;     /* its slash included */
    bool out_of_memory;
    char path[2 * WH_PATH_SIZE]; /* no folder is opened past the first half */
} walk_state;

typedef struct listed_name {
    char *name;
    bool is_file;
} listed_name;

static int compare_ids(const void *first, const void *second)
{
    const wh_file_id a = ((const entered_folder *)first)->id;
    const wh_file_id b = ((const entered_folder *)second)->id;
    return a.device != b.device ? WH_ORDER(a.device, b.device) : WH_ORDER(a.number, b.number);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const listed_name *)a)->name, ((const listed_name *)b)->name);
}

static bool first_entry(walk_state *walk, wh_file_id id)
{
    const entered_folder sought = {id, walk->latest};
    if (tfind(&sought, &walk->entered, compare_ids))
        return false;
    entered_folder *folder = malloc(sizeof *folder);
    if (folder) {
        *folder = sought;
        walk->latest = folder;
    }
    walk->out_of_memory = !folder || !tsearch(folder, &walk->entered, compare_ids);
    return !walk->out_of_memory;
}

static void forget_folders(walk_state *walk)
{
    while (walk->latest) {
        entered_folder *folder = walk->latest;
        walk->latest = folder->previous;
        tdelete(folder, &walk->entered, compare_ids);
        free(folder);
    }
}

static void visit(const walk_state *walk)
{
    const bool below = strlen(walk->path) > walk->root_length;
    walk->walker->visit(walk->walker->user, walk->path,
                        below ? walk->path + walk->root_length : NULL);
}

static bool gather(void *user, const char *name, bool is_file)
{
    wh_writer *entries = user;
    const listed_name found = {wh_string_copy(name), is_file};
    entries->failed |= !found.name;
    wh_write_bytes(entries, &found, sizeof found);
    if (entries->failed)
        free(found.name);
    return !entries->failed;
}

/* Where the names in the folder start. "/" and "C:" need no slash after them. */
static size_t names_start(const char *folder)
{
    const size_t length = strlen(folder);
    const bool bare_drive = length == wh_root_length(folder) && folder[length - 1] == ':';
    return length + (folder[length - 1] != '/' && !bare_drive);
}

/* NOLINTNEXTLINE(misc-no-recursion): the longest path bounds the depth. */
static void walk_folder(walk_state *walk)
{
    wh_writer gathered = {0};
    if (!wh_folder_scan(walk->path, gather, &gathered)) {
        walk->out_of_memory = errno == ENOMEM;
        for (size_t i = 0; i < gathered.size / sizeof(listed_name); i++)
            free(((listed_name *)gathered.data)[i].name);
        wh_writer_discard(&gathered);
        visit(walk);
        return;
    }
    walk->out_of_memory = gathered.failed;
    listed_name *entries = (listed_name *)gathered.data;
    const size_t count = gathered.size / sizeof *entries, start = names_start(walk->path);
    if (count)
        qsort(entries, count, sizeof *entries, compare_names);
    walk->path[strlen(walk->path)] = '/';
    for (const listed_name *each = entries; count && each < entries + count; each++) {
        if (!walk->out_of_memory && !wh_is_dots(each->name) && walk->walker->wants(each->name)) {
            snprintf(walk->path + start, sizeof walk->path - start, "%s", each->name);
            const wh_path_facts found =
                each->is_file ? (wh_path_facts){.kind = WH_PATH_FILE} : wh_path_examine(walk->path);
            if (found.kind == WH_PATH_FILE || found.kind == WH_PATH_UNKNOWN)
                visit(walk);
            else if (found.kind == WH_PATH_FOLDER && first_entry(walk, found.id))
                walk_folder(walk);
        }
        free(each->name);
    }
    wh_writer_discard(&gathered);
}

whorl_status wh_walk(const char *root, const wh_walker *walker, whorl_error *error)
{
    const wh_path_facts found = wh_path_examine(root);
    if (found.kind != WH_PATH_FOLDER) {
        walker->visit(walker->user, root, NULL);
        return WHORL_OK;
    }
    walk_state walk = {.walker = walker};
    snprintf(walk.path, sizeof walk.path, "%s", root);
    wh_use_slashes(walk.path);
    walk.root_length = names_start(walk.path);
    if (first_entry(&walk, found.id))
        walk_folder(&walk);
    forget_folders(&walk);
    return walk.out_of_memory ? wh_fail_memory(error) : WHORL_OK;
}
