/* Finds the face in each image, and follows it through them as frames of a clip, with the time
 * that each takes on one core. tests/cli/test_faces.py sets the boxes beside OpenCV's.
 *
 * Usage: bench-faces CASCADE IMAGE... */
#include <time.h>

#include "image/image.h"
#include "liveness/face/detect.h"
#include "workload.h"

static void print_result(wh_box box, clock_t start, const char *end)
{
    printf("%d,%d,%d,%d,%.2f%s", box.x, box.y, box.width, box.height,
           1e3 * (double)(clock() - start) / CLOCKS_PER_SEC, end);
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fprintf(stderr, "usage: bench-faces CASCADE IMAGE...\n");
        return 2;
    }
    whorl_error error;
    wh_cascade *cascade;
    must(wh_cascade_load(argv[1], &cascade, &error), &error);
    wh_face_track track = {.cascade = cascade};
    puts("x,y,width,height,ms,track_x,track_y,track_width,track_height,track_ms");
    for (int i = 2; i < argc; i++) {
        whorl_input *input;
        must(whorl_read_file(argv[i], NULL, &input, &error), &error);
        const whorl_image *image = whorl_input_print(input, 0)->image;
        must(image ? WHORL_OK : WHORL_ERR_FORMAT, &(whorl_error){WHORL_ERR_FORMAT, "not an image"});
        wh_box box;
        clock_t start = clock();
        must(wh_find_face(cascade, image->pixels, image->width, image->height, &box, &error),
             &error);
        print_result(box, start, ",");
        start = clock();
        must(wh_track_face(&track, image->pixels, image->width, image->height, &box, &error),
             &error);
        print_result(box, start, "\n");
        whorl_input_free(input);
    }
    wh_cascade_free(cascade);
    return 0;
}
