#include <stdlib.h>

#include "cli/commands/search/searching.h"
#include "mpi/protocol.h"
#include "mpi/roles.h"
#include "mpi/transport.h"

static whorl_status receive_query(whorl_query *query, whorl_error *error)
{
    probe_header header;
    transport_broadcast(&header, sizeof header);
    uint8_t *encoded = transport_allocate(header.size, 1);
    transport_broadcast(encoded, header.size);
    whorl_template *features;
    whorl_status status = whorl_template_decode(encoded, header.size, &features, error);
    if (status == WHORL_OK)
        status = query_for(&(wanted){features, header.steering, header.position}, query, error);
    whorl_template_free(features);
    free(encoded);
    return status;
}

/* Every rank gets the lists, and only the root has a use for them. */
static whorl_status take_part(const searching *ready, order given, const whorl_query *queries,
                              whorl_error *error)
{
    const whorl_search_options options = search_options(ready->args, (whorl_progress){0});
    if (given.kind == ORDER_SEARCH_TOGETHER) {
        whorl_fused_list *people;
        TRY(whorl_search_together(ready->searcher, queries, given.count, &options, &people, error));
        whorl_fused_list_free(people);
        return WHORL_OK;
    }
    whorl_candidates **lists = transport_allocate(given.count, sizeof(whorl_candidates *));
    const whorl_status status =
        whorl_search_batch(ready->searcher, queries, given.count, &options, lists, error);
    for (size_t i = 0; i < given.count; i++)
        whorl_candidates_free(lists[i]);
    free(lists);
    return status;
}

static whorl_status search(const searching *ready, order given, whorl_error *error)
{
    whorl_query *queries = transport_allocate(given.count, sizeof *queries);
    whorl_status status = WHORL_OK;
    for (size_t i = 0; i < given.count && status == WHORL_OK; i++)
        status = receive_query(&queries[i], error);
    if (status == WHORL_OK)
        status = take_part(ready, given, queries, error);
    for (size_t i = 0; i < given.count; i++)
        whorl_query_free(&queries[i]);
    free(queries);
    return status;
}

int run_worker(rank_state *state)
{
    const whorl_cluster cluster = transport_cluster();
    searching ready = {0};
    order given;
    while (transport_broadcast(&given, sizeof given), given.kind != ORDER_STOP) {
        whorl_error error;
        whorl_status status = WHORL_OK;
        if (given.kind == ORDER_OPEN)
            status = searching_join(&ready, &state->args, &cluster, &error);
        else if (given.kind == ORDER_TASKS)
            tasks_serve(state, given.count);
        else
            status = search(&ready, given, &error);
        if (status != WHORL_OK)
            transport_abandon(&error);
    }
    searching_close(&ready);
    return EXIT_DONE;
}
