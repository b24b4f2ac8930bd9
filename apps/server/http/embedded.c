#include "server/http/embedded.h"

#include <string.h>

#include "common/failure.h"
#include "os/embedded.h"

extern const wh_embedded_file embedded_files[];

static const char *type_of(const char *name)
{
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".svg", "image/svg+xml"},
        {".json", "application/json"},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strcmp(strrchr(name, '.'), types[i][0]) == 0)
            return types[i][1];
    return "application/octet-stream";
}

bool reply_embedded(reply *answer, const char *name)
{
    const wh_embedded_file *file = embedded_files;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    if (!file->name)
        return false;
    reply_bytes(answer, type_of(name), (whorl_bytes){(uint8_t *)file->data, file->size});
    answer->borrowed = true;
    return true;
}
