#include <stdio.h>

#include "cli/commands/command.h"
#include "cli/output/csv_file.h"
#include "common/paths.h"
#include "os/folder.h"

enum {
    DEFAULT_IMPRESSIONS = 3,
    NAME_SIZE = 40,
};

/* One of a finger's pictures. */
typedef struct picture {
    const char *folder;
    char name[NAME_SIZE];
    whorl_synth_view view;
    uint32_t number;
} picture;

static int impression_count(const arguments *args)
{
    return args->given[FLAG_IMPRESSIONS] ? args->impressions : DEFAULT_IMPRESSIONS;
}

static int picture_count(const arguments *args)
{
    return impression_count(args) + 1 + args->masters;
}

/* A finger's pictures are its impressions, the first for enrolling, then a mark and the master. */
static picture picture_of(const arguments *args, int finger, int number)
{
    picture chosen = {"gallery", .view = WHORL_SYNTH_IMPRESSION, .number = (uint32_t)number};
    char suffix[NAME_SIZE / 2] = "";
    if (number > impression_count(args)) {
        chosen = (picture){"masters", .view = WHORL_SYNTH_MASTER};
    } else if (number == impression_count(args)) {
        chosen = (picture){"marks", .view = WHORL_SYNTH_MARK};
        snprintf(suffix, sizeof suffix, "-mark");
    } else if (number > 0) {
        chosen.folder = "probes";
        snprintf(suffix, sizeof suffix, "_%d", number + 1);
    }
    snprintf(chosen.name, sizeof chosen.name, "finger-%04d%s", finger, suffix);
    return chosen;
}

static whorl_status check_length(int length, const char *root, whorl_error *error)
{
    return length < WH_PATH_SIZE ? WHORL_OK
                                 : fail(error, WHORL_ERR_LIMIT, "%s: the path is too long", root);
}

static whorl_status make_layout(const arguments *args, whorl_error *error)
{
    const char *root = args->operands[0];
    for (int i = 0; i < picture_count(args); i++) {
        char path[WH_PATH_SIZE];
        const char *folder = picture_of(args, 1, i).folder;
        TRY(check_length(snprintf(path, sizeof path, "%s/%s", root, folder), root, error));
        TRY(make_folders(path, error));
    }
    return WHORL_OK;
}

static whorl_status write_picture(const arguments *args, const whorl_synth_finger *finger,
                                  picture chosen, whorl_error *error)
{
    const char *root = args->operands[0];
    char path[WH_PATH_SIZE];
    TRY(check_length(snprintf(path, sizeof path, "%s/%s/%s.png", root, chosen.folder, chosen.name),
                     root, error));
    TRY(check_overwrite(path, args->overwrite, error));
    whorl_image *image;
    TRY(whorl_synth_image(finger, chosen.view, chosen.number, &image, error));
    const whorl_status status = whorl_write_image(image, path, NULL, error);
    whorl_image_free(image);
    return status;
}

static whorl_status write_finger(const arguments *args, int number, whorl_error *error)
{
    whorl_synth_finger *finger;
    whorl_status status =
        args->given[FLAG_LOOK_ALIKE]
            ? whorl_synth_look_alike_create(args->seed, args->look_alike, (uint64_t)number, &finger,
                                            error)
            : whorl_synth_finger_create(args->seed, (uint64_t)number, &finger, error);
    for (int i = 0; i < picture_count(args) && status == WHORL_OK; i++)
        status = write_picture(args, finger, picture_of(args, number, i), error);
    whorl_synth_finger_free(finger);
    return status;
}

static whorl_status write_fingers(const arguments *args, whorl_error *error)
{
    _Atomic whorl_status status = WHORL_OK;
    uint64_t done = 0;
#pragma omp parallel for schedule(dynamic) num_threads(thread_count(args))
    for (int finger = 1; finger <= args->fingers; finger++) {
        if (status != WHORL_OK)
            continue;
        whorl_error cause;
        const whorl_status written = write_finger(args, finger, &cause);
#pragma omp critical
        {
            if (written != WHORL_OK)
                status = fail(error, written, "%s", cause.message);
            console_show_progress("Growing", ++done, (uint64_t)args->fingers);
        }
    }
    return status;
}

static whorl_status write_truth(const arguments *args, whorl_error *error)
{
    static const column columns[] = {{.name = "probe"}, {.name = "mate"}};
    const char *root = args->operands[0];
    char path[WH_PATH_SIZE];
    TRY(check_length(snprintf(path, sizeof path, "%s/truth.csv", root), root, error));
    TRY(check_overwrite(path, args->overwrite, error));
    csv_file truth = {.path = path, .columns = columns, .column_count = COUNT_OF(columns)};
    TRY(csv_file_open(&truth, error));
    for (int finger = 1; finger <= args->fingers; finger++) {
        const picture mate = picture_of(args, finger, 0);
        for (int i = 1; i <= impression_count(args); i++) {
            const picture probe = picture_of(args, finger, i);
            csv_file_row(&truth, (cell[]){{.text = probe.name}, {.text = mate.name}});
        }
    }
    return csv_file_close(&truth, WHORL_OK, error);
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    static const column columns[] = {
        {.name = "fingers", .kind = COLUMN_INTEGER},
        {.name = "images", .kind = COLUMN_INTEGER},
    };
    if (!*args->operands[0])
        return fail_usage(error, "DIR is empty; name a folder");
    TRY(make_layout(args, error));
    TRY(write_fingers(args, error));
    TRY(write_truth(args, error));
    output_record(out, columns, COUNT_OF(columns),
                  (cell[]){{.integer = args->fingers},
                           {.integer = (int64_t)args->fingers * picture_count(args)}});
    return WHORL_OK;
}

const command synth_images_command = {
    .name = "synth images",
    .operands = "DIR",
    .summary = "Make synthetic prints and marks, with the right answers",
    .description = "Grows made-up fingers and writes three impressions of each, unless told\n"
                   "otherwise, and a scene mark. Those of an earlier run are replaced.\n"
                   "\n"
                   "  DIR/gallery/    first impressions, to enrol\n"
                   "  DIR/probes/     further impressions, named FINGER_IMPRESSION.png\n"
                   "  DIR/marks/      partial, turned and faint, on clutter\n"
                   "  DIR/masters/    with --masters: clean and undistorted\n"
                   "  DIR/truth.csv   the mate of every probe and mark\n",
    .examples = "whorl synth images made --fingers 50\n"
                "whorl synth images made --fingers 10 --impressions 8 --seed 7\n",
    .required = {FLAG_FINGERS},
    .optional = {FLAG_IMPRESSIONS, FLAG_MASTERS, FLAG_LOOK_ALIKE, FLAG_SEED, FLAG_OVERWRITE,
                 FLAG_THREADS, FLAG_FORMAT},
    .run = run,
};
