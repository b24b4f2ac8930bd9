#include "common/tokens_file.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/chars.h"
#include "common/failure.h"
#include "common/text.h"
#include "os/folder.h"
#include "os/program/process.h"
#include "os/program/streams.h"

#define SCHEME "sha256:"
#define BLANKS " \t"
#define HEADING "# Tokens for 'whorl serve': role, hash, name. Delete a line to revoke its token.\n"

enum {
    MAX_TOKENS = 10000
};

whorl_status token_make(token_text *made, whorl_error *error)
{
    uint8_t random[TOKEN_BYTES];
    if (!wh_secret_bytes(random, sizeof random))
        return fail(error, WHORL_ERR_IO, "cannot make a token: %s", strerror(errno));
    for (size_t i = 0; i < sizeof random; i++)
        snprintf(made->hex + 2 * i, sizeof "ff", "%02x", random[i]);
    return WHORL_OK;
}

whorl_status bearer_set_name(bearer *holder, const char *name, whorl_error *error)
{
    name += strspn(name, BLANKS);
    size_t length = strlen(name);
    while (length && strchr(BLANKS, name[length - 1]))
        length--;
    if (length == 0 || length > WHORL_MAX_NAME)
        return fail_usage(error, "a token needs a name, of up to %d bytes", WHORL_MAX_NAME);
    snprintf(holder->name, sizeof holder->name, "%.*s", (int)length, name);
    char *shown = text_for_terminal(holder->name);
    if (!shown)
        return fail_memory(error);
    const bool plain = strcmp(shown, holder->name) == 0;
    free(shown);
    return plain ? WHORL_OK : fail_usage(error, "a name must be UTF-8 without control characters");
}

static bool read_role(const char *word, whorl_staff_role *role)
{
    const char *spelt = wh_same_caseless(word, "enrol") ? "enroll" : word;
    for (*role = 0; whorl_role_name(*role); ++*role)
        if (wh_same_caseless(spelt, whorl_role_name(*role)))
            return true;
    return false;
}

static bool read_hash(const char *word, whorl_sha256 *hash)
{
    const size_t digits = sizeof hash->hex - 1;
    if (!word || !wh_same_start_caseless(word, SCHEME, strlen(SCHEME)))
        return false;
    word += strlen(SCHEME);
    if (strspn(word, "0123456789abcdefABCDEF") != digits || word[digits])
        return false;
    for (size_t i = 0; i <= digits; i++)
        hash->hex[i] = (char)tolower((unsigned char)word[i]);
    return true;
}

/* The messages do not quote the line, which may hold a token put there by mistake. */
static whorl_status read_line(char *line, bearer_list *list, whorl_error *error)
{
    if (list->count == MAX_TOKENS)
        return fail(error, WHORL_ERR_LIMIT, "there are over %d tokens", MAX_TOKENS);
    bearer holder = {.named = true};
    if (!read_role(wh_string_word(&line, BLANKS), &holder.role))
        return fail(error, WHORL_ERR_FORMAT,
                    "it must start with search, enroll or admin, or reader, booking or examiner");
    TRY(whorl_role_check_for_token(holder.role, error));
    if (!read_hash(wh_string_word(&line, BLANKS), &holder.hash))
        return fail(error, WHORL_ERR_FORMAT,
                    "the role must be followed by " SCHEME " and 64 hexadecimal digits");
    TRY(bearer_set_name(&holder, line, error));
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].hash.hex, holder.hash.hex) == 0)
            return fail(error, WHORL_ERR_FORMAT, "its token is listed above, for %s",
                        list->items[i].name);
    bearer *longer = realloc(list->items, (list->count + 1) * sizeof *longer);
    if (!longer)
        return fail_memory(error);
    list->items = longer;
    list->items[list->count++] = holder;
    return WHORL_OK;
}

static whorl_status read_lines(char *text, bearer_list *list, whorl_error *error)
{
    for (size_t number = 1; *text; number++) {
        char *line = text + strspn(text, BLANKS);
        char *end = line + strcspn(line, "\r\n");
        text = end + (*end != '\0') + (strncmp(end, "\r\n", 2) == 0);
        *end = '\0';
        if (*line && *line != '#' && read_line(line, list, error) != WHORL_OK)
            return fail(error, WHORL_ERR_FORMAT, "line %zu: %s", number, error->message);
    }
    return WHORL_OK;
}

whorl_status tokens_file_read(const char *path, bearer_list *list, whorl_error *error)
{
    *list = (bearer_list){0};
    whorl_bytes text;
    TRY(whorl_load_text(path, &text, error));
    const whorl_status status = read_lines((char *)text.data, list, error);
    whorl_bytes_free(&text);
    return prefix_error(error, status, path);
}

/* What must come before a new line. Refuses to append to anything but a file of tokens. */
static whorl_status find_lead_in(const char *path, const char **lead_in, whorl_error *error)
{
    *lead_in = HEADING;
    if (!wh_path_exists(path))
        return WHORL_OK;
    bearer_list present;
    const whorl_status status = tokens_file_read(path, &present, error);
    free(present.items);
    TRY(status);
    whorl_bytes file;
    TRY(whorl_load_file(path, &file, error));
    const bool wide = file.size && memchr(file.data, '\0', file.size);
    if (file.size)
        *lead_in = file.data[file.size - 1] == '\n' ? "" : "\n";
    whorl_bytes_free(&file);
    return wide ? fail(error, WHORL_ERR_FORMAT, "%s: save it as UTF-8 to add to it", path)
                : WHORL_OK;
}

whorl_status tokens_file_add(const char *path, const char *name, whorl_staff_role role,
                             token_text *made, whorl_error *error)
{
    bearer holder;
    const char *lead_in;
    TRY(whorl_role_check_for_token(role, error));
    TRY(bearer_set_name(&holder, name, error));
    TRY(find_lead_in(path, &lead_in, error));
    TRY(token_make(made, error));
    TRY(whorl_sha256_of(made->hex, strlen(made->hex), &holder.hash, error));

    FILE *file = wh_open_private(path, true);
    const bool written = file &&
                         fprintf(file, "%s%-6s " SCHEME "%s %s\n", lead_in, whorl_role_name(role),
                                 holder.hash.hex, holder.name) > 0 &&
                         wh_flush_to_disk(file);
    const int cause = errno;
    if (file)
        fclose(file);
    return written ? WHORL_OK
                   : fail(error, WHORL_ERR_IO, "%s: cannot write: %s", path, strerror(cause));
}
