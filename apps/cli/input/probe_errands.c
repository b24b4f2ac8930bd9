/* A task is a file's content, so only the leader needs the file. A result is, for each print, its
 * loaded_print as it lies in memory, then the size and the bytes of its template. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "input/crew.h"
#include "input/loaded.h"
#include "input/source.h"

enum {
    MAX_TASK_SIZE = 256 << 20
};

/* Empty for a pipe, which can be read only once, and for whatever cannot be read. */
static whorl_bytes content_of(const char *path)
{
    struct stat about;
    if (stat(path, &about) != 0 || !S_ISREG(about.st_mode) || about.st_size > MAX_TASK_SIZE)
        return (whorl_bytes){0};
    FILE *file = fopen(path, "rb");
    if (!file)
        return (whorl_bytes){0};
    const size_t size = (size_t)about.st_size;
    whorl_bytes content = {malloc(size + 1), size};
    if (!content.data || fread(content.data, 1, size + 1, file) != size)
        whorl_bytes_free(&content);
    fclose(file);
    return content;
}

whorl_status send_probes_out(loaded_file *batch, size_t count, crew *others, whorl_error *error)
{
    whorl_bytes *tasks = calloc(2 * count, sizeof *tasks);
    if (!tasks)
        return fail_memory(error);
    whorl_bytes *results = tasks + count;
    for (size_t i = 0; i < count; i++)
        tasks[i] = content_of(batch[i].file->path);
    const whorl_status status =
        others->run_errands(others, ERRAND_PROBE, tasks, results, count, error);
    for (size_t i = 0; i < count; i++) {
        batch[i].delivered = results[i];
        whorl_bytes_free(&tasks[i]);
    }
    free(tasks);
    return status;
}

size_t take_delivery(loaded_file *loaded)
{
    const uint8_t *at = loaded->delivered.data;
    size_t left = loaded->delivered.size, taken = 0, size;
    const size_t fixed = sizeof(loaded_print) + sizeof size;
    for (; taken < loaded->print_count && left >= fixed; taken++) {
        loaded_print print;
        memcpy(&print, at, sizeof print);
        memcpy(&size, at + sizeof print, sizeof size);
        if (size > left - fixed ||
            whorl_template_decode(at + fixed, size, &print.features, NULL) != WHORL_OK)
            break;
        loaded->prints[taken] = print;
        at += fixed + size;
        left -= fixed + size;
    }
    return taken;
}

/* The stored form rounds a resolution, and with it the coordinates that are shown. */
static bool survives_encoding(const whorl_template *features, const whorl_bytes *encoded)
{
    whorl_template *decoded;
    if (whorl_template_decode(encoded->data, encoded->size, &decoded, NULL) != WHORL_OK)
        return false;
    const whorl_template_info before = whorl_template_describe(features);
    const whorl_template_info after = whorl_template_describe(decoded);
    whorl_template_free(decoded);
    return before.ppi_x == after.ppi_x && before.ppi_y == after.ppi_y;
}

static bool write_print(const loaded_print *print, FILE *out)
{
    whorl_bytes encoded;
    if (!print->features || whorl_template_encode(print->features, &encoded, NULL) != WHORL_OK)
        return false;
    const bool written = survives_encoding(print->features, &encoded) &&
                         fwrite(print, sizeof *print, 1, out) == 1 &&
                         fwrite(&encoded.size, sizeof encoded.size, 1, out) == 1 &&
                         fwrite(encoded.data, encoded.size, 1, out) == 1;
    whorl_bytes_free(&encoded);
    return written;
}

static void write_prints(loaded_file *loaded, const arguments *args, FILE *out)
{
    whorl_extract_options options = extract_options(args);
    options.threads = 1;
    bool going = true;
    for (size_t i = 0; i < loaded->print_count && going; i++) {
        extract_print(loaded, i, args, &options);
        going = write_print(&loaded->prints[i], out);
        whorl_template_free(loaded->prints[i].features);
    }
}

whorl_status probe_errand(const whorl_bytes *task, const arguments *args, whorl_bytes *result,
                          whorl_error *error)
{
    *result = (whorl_bytes){0};
    loaded_file loaded = {.file = &(whorl_file){.path = ""}, .use = FOR_SEARCHING};
    const whorl_read_options reading = probe_read_options(args);
    if (task->size == 0 ||
        whorl_read_bytes(task->data, task->size, &reading, &loaded.input, NULL) != WHORL_OK)
        return WHORL_OK;
    loaded.print_count = whorl_input_count(loaded.input);
    loaded.prints = calloc(loaded.print_count, sizeof *loaded.prints);
    char *written = NULL;
    FILE *out = loaded.prints ? open_memstream(&written, &result->size) : NULL;
    if (out)
        write_prints(&loaded, args, out);
    const bool whole = out && fclose(out) == 0;
    result->data = (uint8_t *)written;
    free(loaded.prints);
    whorl_input_free(loaded.input);
    return whole ? WHORL_OK : fail_memory(error);
}
