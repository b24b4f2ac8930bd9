#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "base/numeric.h"
#include "screen/backend.h"

enum {
    /* Few enough prints to stay in the cache from one panel to the next. */
    TASK_PRINTS = 256
};

typedef struct task {
    wh_sketches prints;
    size_t first_score;
} task;

typedef struct cpu_state {
    wh_screen_kernels kernels;
    size_t task_count;
    task tasks[];
} cpu_state;

static void screen_task(wh_screen_kernels kernels, const wh_screening *screening, const task *work)
{
    uint16_t *scores = screening->scores + work->first_score;
    memset(scores, 0, work->prints.print_count * sizeof *scores);
    for (wh_screen_basis basis = 0; basis < WH_SCREEN_BASES; basis++) {
        for (int i = 0; i < screening->panel_counts[basis]; i++) {
            const wh_panel *panel = &screening->panels[basis][i];
            const int start = i == 0 ? (int)basis * WH_BASIS_LEVELS : 0;
            for (size_t print = 0; print < work->prints.print_count; print++)
                if (wh_basis_of(screening, &work->prints, print) == basis)
                    scores[print] +=
                        start + wh_screen_print(kernels, panel, &work->prints, print).votes;
        }
    }
}

static whorl_status screen_on_cpu(const void *state, const wh_screening *screenings, size_t count,
                                  int threads, whorl_error *error)
{
    (void)error;
    const cpu_state *cpu = state;
#pragma omp parallel for schedule(dynamic) num_threads(wh_thread_count(threads))
    for (size_t i = 0; i < cpu->task_count; i++)
        for (size_t k = 0; k < count; k++)
            screen_task(cpu->kernels, &screenings[k], &cpu->tasks[i]);
    return WHORL_OK;
}

whorl_status wh_backend_open_cpu(const wh_sketches *parts, size_t part_count, unsigned cpu_features,
                                 wh_backend *backend, whorl_error *error)
{
    size_t task_count = 0;
    for (size_t i = 0; i < part_count; i++)
        task_count += (parts[i].print_count + TASK_PRINTS - 1) / TASK_PRINTS;
    cpu_state *cpu = malloc(sizeof *cpu + task_count * sizeof(task));
    if (!cpu)
        return wh_fail_memory(error);
    *cpu = (cpu_state){wh_screen_kernels_for(cpu_features), task_count};

    task *next = cpu->tasks;
    size_t first_score = 0;
    for (const wh_sketches *part = parts; part < parts + part_count; part++) {
        for (size_t from = 0; from < part->print_count; from += TASK_PRINTS, next++) {
            const size_t count = wh_min_size(TASK_PRINTS, part->print_count - from);
            *next = (task){wh_sketches_slice(*part, from, count), first_score};
            first_score += count;
        }
    }
    *backend = (wh_backend){.name = "cpu",
                            .state = cpu,
                            .screen = screen_on_cpu,
                            .close = free,
                            .allocate = malloc,
                            .release = free};
    return WHORL_OK;
}
