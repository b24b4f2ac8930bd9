#include "server/routes/tasks.h"

#include "server/routes/routes.h"

void tasks_add(task_list *list, task *begun)
{
    wh_mutex_lock(&list->lock);
    begun->next = list->first;
    list->first = begun;
    wh_mutex_unlock(&list->lock);
}

void tasks_remove(task_list *list, task *ended)
{
    wh_mutex_lock(&list->lock);
    task **link = &list->first;
    while (*link != ended)
        link = &(*link)->next;
    *link = ended->next;
    wh_mutex_unlock(&list->lock);
}

bool tasks_advance(task_list *list, task *running, const char *stage, uint64_t done, uint64_t total)
{
    wh_mutex_lock(&list->lock);
    running->stage = stage ? stage : running->stage;
    running->done = done;
    running->total = total;
    const bool wanted = !running->cancelled;
    wh_mutex_unlock(&list->lock);
    return wanted;
}

/* Several requests may share a number, to be cancelled together. The oldest is told of. */
static whorl_status answer(request *call, bool cancel, whorl_error *error)
{
    task_list *list = &call->host->tasks;
    task seen = {0};
    wh_mutex_lock(&list->lock);
    for (task *each = list->first; each; each = each->next) {
        if (each == &call->work || each->number != call->number ||
            strcmp(each->owner, call->caller.name) != 0)
            continue;
        each->cancelled |= cancel;
        seen = *each;
    }
    wh_mutex_unlock(&list->lock);
    if (!seen.number)
        return fail(error, WHORL_ERR_NOT_FOUND, "no request of yours with that number is running");
    return reply_json(&call->answer,
                      json_pack("{ss sI sI sb}", "stage", seen.stage, "done", (json_int_t)seen.done,
                                "total", (json_int_t)seen.total, "cancelled", seen.cancelled),
                      error);
}

whorl_status get_task(request *call, whorl_error *error)
{
    return answer(call, false, error);
}

whorl_status post_task_cancel(request *call, whorl_error *error)
{
    return answer(call, true, error);
}
