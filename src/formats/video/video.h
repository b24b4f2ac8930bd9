/* What the sources of video share. Their messages leave the video's path to the caller. */
#ifndef WH_FORMATS_VIDEO_VIDEO_H
#define WH_FORMATS_VIDEO_VIDEO_H

#include "base/error.h"
#include "os/child.h"
#include "os/file.h"
#include "whorl/formats.h"
#include "whorl/note.h"
#include "whorl/video.h"

#define WH_Y4M_SIGNATURE "YUV4MPEG2 "

enum {
    WH_VIDEO_START_SIZE = sizeof WH_Y4M_SIGNATURE - 1
};

/* Fills in the video's frame, or sets `ended`. */
typedef whorl_status wh_frame_reader(whorl_video *video, whorl_error *error);

struct whorl_video {
    wh_frame_reader *read;
    char *path; /* NULL for bytes in memory */
    whorl_frame frame;
    uint8_t *planes;
    size_t planes_size;
    uint64_t frames_read;
    bool ended;
    bool open_ended; /* it was written as it was recorded, and states no length */
    whorl_note note;

    FILE *stream;                       /* the decoder's, while there is one */
    uint8_t start[WH_VIDEO_START_SIZE]; /* taken from the stream to tell its format */
    size_t start_size, start_used;
    wh_child decoder;

    whorl_file_list *listing;
    const char **images;
    size_t image_count;
};

/* Makes room for frames shaped as `shape`, whose pointers are ignored. */
whorl_status wh_video_shape(whorl_video *video, whorl_frame shape, whorl_error *error);

/* Takes the first bytes of the stream, and tells whether they are Y4M's. */
bool wh_video_starts_as_y4m(whorl_video *video);

/* Each makes itself the video's source. */
whorl_status wh_video_begin_y4m(whorl_video *video, whorl_error *error);
whorl_status wh_video_begin_raw(whorl_video *video, int width, int height, whorl_error *error);
whorl_status wh_video_begin_ffmpeg(whorl_video *video, bool untrusted, whorl_error *error);
whorl_status wh_video_begin_folder(whorl_video *video, whorl_error *error);

wh_frame_reader wh_video_read_y4m;

#endif
