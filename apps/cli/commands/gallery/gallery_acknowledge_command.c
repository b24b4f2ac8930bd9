#include "cli/commands/command.h"
#include "common/galleries.h"

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    static const column columns[] = {{.name = "entries", .kind = COLUMN_INTEGER}, {.name = "head"}};
    whorl_gallery *gallery;
    TRY(gallery_open_as_actor(args, WHORL_GALLERY_WRITE, &gallery, error));
    whorl_audit *log = NULL;
    whorl_audit_summary summary;
    whorl_status status = whorl_audit_acknowledge(gallery, error);
    if (status == WHORL_OK)
        status = whorl_audit_open(gallery, NULL, WHORL_AUDIT_READ, &log, error);
    if (status == WHORL_OK)
        status = whorl_audit_read(log, NULL, &summary, error);
    if (status == WHORL_OK)
        output_record(out, columns, COUNT_OF(columns),
                      (cell[]){{.integer = (int64_t)summary.entries}, {.text = summary.head.hex}});
    whorl_audit_close(log);
    whorl_gallery_close(gallery);
    return status;
}

const command gallery_acknowledge_command = {
    .name = "gallery acknowledge",
    .operands = "GALLERY",
    .summary = "Record that the audit log has lost entries for good",
    .description = "A lost or shortened audit log stays a fault of 'gallery check' and 'gallery\n"
                   "backup' until someone acknowledges it. The gap, and who acknowledged it, stay\n"
                   "in the log.\n",
    .examples = "whorl gallery acknowledge city.whorl --actor \"A. Jones\"\n",
    .optional = {FLAG_ACTOR, FLAG_FORMAT},
    .run = run,
};
