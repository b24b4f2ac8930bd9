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

static whorl_status screen_on_cpu(const void *state, const wh_screening *screenings, size_t count,
                                  int threads, whorl_error *error)
{
    (void)error;
    const cpu_state *cpu = state;
#pragma omp parallel for schedule(dynamic) num_threads(wh_thread_count(threads))
    for (size_t i = 0; i < cpu->task_count; i++) {
        const task *work = &cpu->tasks[i];
        for (const wh_screening *each = screenings; each < screenings + count; each++) {
            uint16_t *scores = each->scores + work->first_score;
            memset(scores, 0, work->prints.print_count * sizeof *scores);
            for (int panel = 0; panel < each->panel_count; panel++)
                wh_screen_prints(cpu->kernels, &each->panels[panel], &work->prints, scores);
        }
    }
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
            *next = (task){*part, first_score};
            next->prints.first += from;
            next->prints.print_count = wh_min_size(TASK_PRINTS, part->print_count - from);
            first_score += next->prints.print_count;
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
