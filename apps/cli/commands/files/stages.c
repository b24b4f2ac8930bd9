#include "cli/commands/files/stages.h"

#include <stdio.h>

#include "common/failure.h"
#include "common/paths.h"
#include "os/folder.h"

static whorl_status write_stage(stage_writer *writer, const char *stage, const whorl_image *picture,
                                whorl_error *error)
{
    char path[WH_PATH_SIZE];
    if (snprintf(path, sizeof path, "%s/%02d-%s.png", writer->folder, ++writer->count, stage) >=
        WH_PATH_SIZE)
        return fail(error, WHORL_ERR_LIMIT, "%s: the path is too long", writer->folder);
    TRY(make_folders(writer->folder, error));
    TRY(check_not_input(path, writer->input_path, error));
    TRY(check_overwrite(path, writer->overwrite, error));
    return whorl_write_image(picture, path, NULL, error);
}

static void show_stage(void *user, const char *stage, const whorl_image *picture)
{
    stage_writer *writer = user;
    if (writer->failure.status == WHORL_OK)
        writer->failure.status = write_stage(writer, stage, picture, &writer->failure);
}

whorl_stage_hook stages_begin(stage_writer *writer, const arguments *args)
{
    *writer = (stage_writer){
        .folder = args->stages, .input_path = args->operands[0], .overwrite = args->overwrite};
    return (whorl_stage_hook){.show = args->stages ? show_stage : NULL, .user = writer};
}

whorl_status stages_end(const stage_writer *writer, whorl_error *error)
{
    if (writer->failure.status != WHORL_OK)
        *error = writer->failure;
    return writer->failure.status;
}
