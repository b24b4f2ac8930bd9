/* Video, a frame at a time and in constant memory: Y4M, raw grey frames, a folder of images, and
 * whatever else the ffmpeg program decodes. */
#ifndef WHORL_VIDEO_H
#define WHORL_VIDEO_H

#include "whorl/common.h"

WHORL_BEGIN

#define WHORL_VIDEO_MAX_SIDE 8192

typedef struct whorl_video_options {
    /* The size of raw frames, a byte to a pixel. Files that show their format, such as Y4M, MP4 and
     * WebM, are read as that all the same. */
    int width, height;
    /* The file is untrusted: ffmpeg takes only the usual containers, and so follows no playlist
     * or script to other files. */
    bool untrusted;
    WHORL_SPARE;
} whorl_video_options;

/* Rows follow one another without padding. All of a video's frames have one width and height. */
typedef struct whorl_frame {
    int width, height;
    const uint8_t *luma;    /* as stored; the BT.601 luma of red, green and blue images */
    const uint8_t *cb, *cr; /* NULL if there is no colour */
    int chroma_width, chroma_height;
    bool full_range; /* black is 0 and white 255, not 16 and 235 */
} whorl_frame;

typedef struct whorl_video whorl_video;

/* A folder's frames are the files directly in it that have an image's extension, with numbers in
 * their names ordered by value. A pipe must carry Y4M or raw frames. ffmpeg is looked for on the
 * PATH; it turns frames upright, and neither drops nor repeats any. */
whorl_status whorl_video_open(const char *path, const whorl_video_options *options,
                              whorl_video **video, whorl_error *error);

/* Y4M or raw frames in memory, which must outlive the video. */
whorl_status whorl_video_open_bytes(const void *data, size_t size,
                                    const whorl_video_options *options, whorl_video **video,
                                    whorl_error *error);

/* The next frame, borrowed until the next call, or NULL after the last. A video that is cut short
 * or damaged fails on reaching the fault, and one without frames fails at once. */
whorl_status whorl_video_read(whorl_video *video, const whorl_frame **frame, whorl_error *error);

/* Once the last frame has been read: what was odd about a sound video, or NULL. */
const char *whorl_video_note(const whorl_video *video);

void whorl_video_close(whorl_video *video);

/* Whether a file of this name would count as a frame of its folder. */
bool whorl_is_frame_name(const char *path);

WHORL_END

#endif
