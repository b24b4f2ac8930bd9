/* Times the adaptive enhancement on one core and on the GPU, stage by stage, alone and in batches,
 * checks that the two agree, and times enrolment with each front end on each device.
 *
 * Usage: bench-enhance [FOLDER]
 * The prints are those in FOLDER, or else synthetic ones of 300 x 300.
 * Exits with 1 if the binarised pictures agree on less than 99.5% of the foreground. */
#include "enhance/extractor.h"
#include "enhance/pictures.h"
#include "gpu/device.h"
#include "print_set.h"

enum {
    BATCH = 64,
    RUNS = 5,       /* each of another print; the median is shown */
    STREAM = 8192,  /* images, for the rate on the GPU */
    COMPARED = 256, /* at most, at the default step */
    COMPARED_AT_STEP_1 = 16,
    MID_GREY = 128,
    REST = WH_STAGES,
    TOTAL,
    ROWS,
};
static const double LEAST_AGREEMENT = 0.995;

static const char *const ROW_NAMES[ROWS] = {
    "SMQT (and upload)", "Global period",     "Contrast mask",   "Ridge detail", "Local analysis",
    "Smoothing",         "Segmentation",      "Matched filter",  "Long filter",  "Clarity",
    "Levelling",         "Picture, download", "Whole, unwatched"};

typedef struct bench {
    print_set prints;
    whorl_extractor *extractor;
} bench;

/* NULL for a print that is refused. */
static whorl_image *enhance(const bench *work, size_t number, int step, whorl_device device,
                            whorl_enhance_info *info)
{
    const whorl_enhance_options options = {
        .step = step, .threads = 1, .device = device, .extractor = work->extractor};
    whorl_error error;
    whorl_image *picture;
    const whorl_status status =
        whorl_enhance(image_at(&work->prints, number), &options, &picture, info, &error);
    must(status == WHORL_ERR_POOR ? WHORL_OK : status, &error);
    return picture;
}

/* One column of the table of stages. */
typedef struct laps {
    double seconds[ROWS][RUNS];
    int run;
    double last;
} laps;

static whorl_status lap(void *user, wh_stage row, whorl_error *error)
{
    (void)error;
    laps *column = user;
    const double now = omp_get_wtime();
    column->seconds[row][column->run] = now - column->last;
    column->last = now;
    return WHORL_OK;
}

static void time_cpu(const bench *work, int step, laps *column)
{
    const size_t number = (size_t)column->run;
    wh_adaptive run;
    whorl_image *picture = NULL;
    const double start = column->last = omp_get_wtime();
    whorl_status status =
        wh_adaptive_begin(image_at(&work->prints, number),
                          &(whorl_enhance_options){.step = step, .threads = 1}, &run, NULL);
    for (wh_stage stage = 0; stage < WH_STAGES && status == WHORL_OK; stage++) {
        status = wh_adaptive_stage(&run, stage, NULL);
        lap(column, stage, NULL);
    }
    wh_ridge_picture(&run.ridges, &picture, NULL);
    whorl_image_free(picture);
    wh_adaptive_free(&run);
    lap(column, (wh_stage)REST, NULL);
    column->seconds[TOTAL][column->run] = column->last - start;
}

static void time_gpu(const bench *work, int step, int count, laps *column)
{
    whorl_error error;
    wh_enhance_job *jobs[BATCH];
    for (int i = 0; i < count; i++) {
        const whorl_image *image =
            image_at(&work->prints, (size_t)column->run * (size_t)count + (size_t)i);
        *(jobs[i] = must_allocate(1, sizeof(wh_enhance_job))) =
            (wh_enhance_job){.image = image, .step = step};
        must(wh_image_new(image->width, image->height, &jobs[i]->picture, &error), &error);
    }
    wh_gpu_stream *stream = wh_extractor_acquire(work->extractor);
    must(wh_adaptive_cuda(stream, jobs, count, NULL, &error), &error); /* grows the stream */
    column->last = omp_get_wtime();
    must(wh_adaptive_cuda(stream, jobs, count, &(wh_stage_callback){.after = lap, .user = column},
                          &error),
         &error);
    lap(column, (wh_stage)REST, NULL);
    must(wh_adaptive_cuda(stream, jobs, count, NULL, &error), &error);
    lap(column, (wh_stage)TOTAL, NULL);
    wh_extractor_release(work->extractor, stream);
    for (int i = 0; i < count; i++) {
        whorl_image_free(jobs[i]->picture);
        free(jobs[i]);
    }
}

static void show_stages(const bench *work, int step)
{
    laps cpu = {0}, alone = {0}, batched = {0};
    for (int run = 0; run < RUNS; run++) {
        cpu.run = alone.run = batched.run = run;
        time_cpu(work, step, &cpu);
        time_gpu(work, step, 1, &alone);
        time_gpu(work, step, BATCH, &batched);
    }
    printf("\nStep %-2d ms an image %10s %10s %9s %d\n", step, "1 core", "GPU", "GPU, of", BATCH);
    for (int row = 0; row < ROWS; row++)
        printf("%-19s %10.3f %10.3f %12.4f\n", ROW_NAMES[row],
               1000 * median(cpu.seconds[row], RUNS), 1000 * median(alone.seconds[row], RUNS),
               1000 * median(batched.seconds[row], RUNS) / BATCH);
}

/* Images a second through whorl_enhance, once it is warm. */
static double rate(const bench *work, int step, whorl_device device, int threads, size_t count)
{
    double start = 0;
    for (int pass = 0; pass < 2; pass++) {
        start = omp_get_wtime();
#pragma omp parallel for schedule(dynamic) num_threads(threads)
        for (size_t i = 0; i < count; i++)
            whorl_image_free(enhance(work, i, step, device, NULL));
    }
    return (double)count / (omp_get_wtime() - start);
}

static void show_rates(const bench *work)
{
    const int cores = omp_get_max_threads();
    printf(
        "\nwhorl_enhance on the GPU, one image at a time: %.2f ms at step 1, %.2f ms at step %d\n",
        1000 / rate(work, 1, WHORL_DEVICE_CUDA, 1, BATCH),
        1000 / rate(work, 0, WHORL_DEVICE_CUDA, 1, BATCH), WHORL_DEFAULT_STEP);
    printf("from %d threads: %.0f images a second on the GPU, %.0f on the CPU\n", cores,
           rate(work, 0, WHORL_DEVICE_CUDA, cores, STREAM),
           rate(work, 0, WHORL_DEVICE_CPU, cores, COMPARED));
}

static bool show_agreement(const bench *work, int step, size_t most)
{
    const size_t count = wh_min_size(work->prints.count, most);
    double foreground = 0, differing = 0, worst = 0;
    int other_verdicts = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : foreground, differing, other_verdicts) reduction(max : worst)
    for (size_t i = 0; i < count; i++) {
        whorl_enhance_info info;
        whorl_image *cpu = enhance(work, i, step, WHORL_DEVICE_CPU, &info);
        whorl_image *gpu = enhance(work, i, step, WHORL_DEVICE_CUDA, NULL);
        other_verdicts += !cpu != !gpu;
        if (cpu && gpu) {
            const double area = info.foreground * (double)wh_image_area(cpu);
            double own = 0;
            for (size_t k = 0; k < wh_image_area(cpu); k++)
                own += (cpu->pixels[k] < MID_GREY) != (gpu->pixels[k] < MID_GREY);
            foreground += area;
            differing += own;
            worst = fmax(worst, own / area);
        }
        whorl_image_free(cpu);
        whorl_image_free(gpu);
    }
    printf("Step %d, %zu prints: %.4f%% of the foreground agrees, %.3f%% in the worst print; %d "
           "refused by one device only\n",
           step, count, 100 * (1 - differing / foreground), 100 * (1 - worst), other_verdicts);
    return 1 - differing / foreground >= LEAST_AGREEMENT;
}

/* Files a second into a new gallery, with new buffers on a GPU that is already started. */
static double enrolment_rate(const bench *work, whorl_front_end front_end, whorl_device device)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/gallery-%d-%d", work->prints.scratch, front_end, device);
    const whorl_ingest_options options = {
        .id_from = WHORL_ID_FROM_PATH, .front_end = front_end, .device = device};
    whorl_error error;
    const double start = omp_get_wtime();
    must(whorl_ingest(path, work->prints.files, &options, &error), &error);
    return (double)work->prints.count / (omp_get_wtime() - start);
}

static void show_enrolment(const bench *work, const char *name, whorl_front_end front_end)
{
    const double on_cpu = enrolment_rate(work, front_end, WHORL_DEVICE_CPU);
    printf("Enrolling %zu files, %s: %.0f a second on the CPU, %.0f on the GPU\n",
           work->prints.count, name, on_cpu, enrolment_rate(work, front_end, WHORL_DEVICE_CUDA));
}

int main(int argc, char **argv)
{
    whorl_error error;
    char gpu[WH_DEVICE_NAME_SIZE];
    must(wh_gpu_find(WH_FIRST_GPU, gpu, &error), &error);
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("%s\n", gpu);
    bench work;
    load_prints(&work.prints, argc > 1 ? argv[1] : NULL);
    must(whorl_extractor_create(&work.extractor, &error), &error);

    bool agree = show_agreement(&work, WHORL_DEFAULT_STEP, COMPARED);
    agree &= show_agreement(&work, 1, COMPARED_AT_STEP_1);
    show_stages(&work, WHORL_DEFAULT_STEP);
    show_stages(&work, 1);
    show_rates(&work);
    show_enrolment(&work, "adaptive", WHORL_FRONT_END_ADAPTIVE);
    show_enrolment(&work, "learned", WHORL_FRONT_END_LEARNED);

    whorl_extractor_free(work.extractor);
    free_prints(&work.prints);
    return !agree;
}
