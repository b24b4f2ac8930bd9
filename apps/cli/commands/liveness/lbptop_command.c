#include <inttypes.h>
#include <stdlib.h>

#include "cli/commands/command.h"

static const column columns[] = {
    {.name = "plane", .kind = COLUMN_TEXT},
    {.name = "bin", .kind = COLUMN_INTEGER},
    {.name = "count", .kind = COLUMN_INTEGER},
    {.name = "share", .kind = COLUMN_FIXED, .decimals = 12},
};

static const char *const plane_names[WHORL_LBP_PLANES] = {"XY", "XT", "YT"};

typedef struct work {
    whorl_lbptop_options options;
    whorl_video *video;
    whorl_lbptop *lbptop;
    uint64_t *counts[WHORL_LBP_PLANES];
    json_int_t frames;
} work;

/* One value stands for all. */
static int item_of(const int_list *list, size_t index)
{
    return list->items[list->count == 1 ? 0 : index];
}

static whorl_status choose_codes(const arguments *args, whorl_lbptop_options *options,
                                 whorl_error *error)
{
    if (args->uniform + args->rotation_invariant + (args->table != NULL) > 1)
        return fail_usage(error, "give only one of --uniform, --rotation-invariant and --table");
    if (args->uniform)
        options->codes = WHORL_LBP_UNIFORM;
    if (args->rotation_invariant)
        options->codes = WHORL_LBP_ROTATION_INVARIANT;
    if (!args->table)
        return WHORL_OK;
    options->codes = WHORL_LBP_TABLE;
    TRY(whorl_lbp_table_read(args->table, &options->table, error));
    return prefix_error(error, whorl_lbptop_check(options, error), args->table);
}

static whorl_status choose_options(const arguments *args, whorl_lbptop_options *options,
                                   whorl_error *error)
{
    if (args->points.count != 1 && args->points.count != WHORL_LBP_PLANES)
        return fail_usage(error, "--points takes one number, or three: XY,XT,YT");
    if (args->radius.count > 2)
        return fail_usage(error, "--radius takes one number, or two: X,Y; see also --time-radius");
    *options = (whorl_lbptop_options){.radius_x = item_of(&args->radius, 0),
                                      .radius_y = item_of(&args->radius, 1),
                                      .radius_t = args->time_radius,
                                      .border = args->margin,
                                      .time_border = args->time_margin,
                                      .sampling = args->sampling,
                                      .device = args->device,
                                      .threads = args->threads};
    for (size_t plane = 0; plane < WHORL_LBP_PLANES; plane++)
        options->points[plane] = item_of(&args->points, plane);
    TRY(whorl_lbptop_check(options, error));
    return choose_codes(args, options, error);
}

/* Only a clip that is too small or too large is at fault; a device is not the file's failure. */
static whorl_status name_clip(whorl_error *error, whorl_status status, const char *path)
{
    return status == WHORL_ERR_POOR || status == WHORL_ERR_LIMIT ? prefix_error(error, status, path)
                                                                 : status;
}

static whorl_status count_clip(work *job, const arguments *args, whorl_error *error)
{
    const char *path = args->operands[0];
    const whorl_video_options raw = {.width = (int)args->size.x, .height = (int)args->size.y};
    const whorl_frame *frame;
    TRY(whorl_video_open(path, &raw, &job->video, error));
    TRY(whorl_video_read(job->video, &frame, error));
    TRY(name_clip(
        error, whorl_lbptop_create(frame->width, frame->height, &job->options, &job->lbptop, error),
        path));
    for (; frame; job->frames++) {
        TRY(whorl_lbptop_add(job->lbptop, frame->luma, (size_t)frame->width, error));
        TRY(whorl_video_read(job->video, &frame, error));
    }
    for (whorl_lbp_plane plane = 0; plane < WHORL_LBP_PLANES; plane++) {
        job->counts[plane] = malloc(whorl_lbptop_bins(job->lbptop, plane) * sizeof(uint64_t));
        if (!job->counts[plane])
            return fail_memory(error);
        TRY(name_clip(error, whorl_lbptop_counts(job->lbptop, plane, job->counts[plane], error),
                      path));
    }
    return WHORL_OK;
}

static void show_plane(const work *job, whorl_lbp_plane plane, const arguments *args, output *out)
{
    const size_t bins = whorl_lbptop_bins(job->lbptop, plane);
    const double centres = (double)whorl_lbptop_centres(job->lbptop);
    for (size_t bin = 0; bin < bins; bin++) {
        const uint64_t count = job->counts[plane][bin];
        const double share = (double)count / centres;
        const char after = bin + 1 < bins ? ' ' : '\n';
        if (args->format != FORMAT_TABLE)
            output_row(out, (cell[]){{.text = plane_names[plane]},
                                     {.integer = (int64_t)bin},
                                     {.integer = (int64_t)count},
                                     {.real = share}});
        else if (args->counts)
            printf("%" PRIu64 "%c", count, after);
        else
            printf("%.12g%c", share, after);
    }
}

static void show(const work *job, const arguments *args, output *out)
{
    if (args->format != FORMAT_TABLE)
        output_columns(out, columns, COUNT_OF(columns));
    for (whorl_lbp_plane plane = 0; plane < WHORL_LBP_PLANES && output_flush(out); plane++)
        show_plane(job, plane, args, out);
    output_field(out, "frames", json_integer(job->frames));
    output_field(out, "centres", json_integer((json_int_t)whorl_lbptop_centres(job->lbptop)));
    if (whorl_video_note(job->video))
        output_note(out, args->operands[0], whorl_video_note(job->video));
    output_done(out, args->operands[0]);
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    work job = {0};
    whorl_status status = choose_options(args, &job.options, error);
    if (status == WHORL_OK)
        status = count_clip(&job, args, error);
    if (status == WHORL_OK)
        show(&job, args, out);
    for (int plane = 0; plane < WHORL_LBP_PLANES; plane++)
        free(job.counts[plane]);
    whorl_lbptop_free(job.lbptop);
    whorl_video_close(job.video);
    whorl_lbp_table_free(&job.options.table);
    return status;
}

const command lbptop_command = {
    .name = "lbptop",
    .operands = "CLIP",
    .summary = "Describe a clip's texture and motion by LBP-TOP",
    .description =
        "Writes three lines of numbers: the histograms of local binary patterns on the\n"
        "XY, XT and YT planes of CLIP, bin 0 first. Each adds up to 1 unless --counts is\n"
        "given. CSV and JSON have a row for each bin, with both its count and its share.\n"
        "\n"
        "CLIP is Y4M, raw grey frames with --size, a folder of images, or any video that\n"
        "ffmpeg reads. The counts are the same on the CPU and with --device opencl.\n",
    .examples = "whorl lbptop face.mp4 --uniform\n"
                "whorl lbptop face.gray --size 512x344 --radius 3 --time-radius 2 --counts\n"
                "whorl lbptop face.y4m --points 16,8,8 --rotation-invariant --device opencl\n",
    .optional = {FLAG_POINTS, FLAG_RADIUS, FLAG_TIME_RADIUS, FLAG_MARGIN, FLAG_TIME_MARGIN,
                 FLAG_SAMPLING, FLAG_UNIFORM, FLAG_ROTATION_INVARIANT, FLAG_TABLE, FLAG_COUNTS,
                 FLAG_SIZE, FLAG_DEVICE, FLAG_THREADS, FLAG_FORMAT},
    .run = run,
};
