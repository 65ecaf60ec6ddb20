#include "base/pool.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <pthread.h>

struct relief_pool {
    pthread_mutex_t lock; /* Guards everything below. */
    pthread_cond_t posted, finished;
    pthread_t threads[RELIEF_MAX_THREADS];
    int thread_count;
    bool closing;

    relief_work_fn *work; /* NULL while the pool is idle. */
    void *context;
    int workers, started, running;
};

#define IDLE_POOL                                                                                  \
    {                                                                                              \
        .lock = PTHREAD_MUTEX_INITIALIZER, .posted = PTHREAD_COND_INITIALIZER,                     \
        .finished = PTHREAD_COND_INITIALIZER                                                       \
    }

/* Called, and returns, with the lock held. */
static void run_waiting_workers(relief_pool *pool)
{
    while (pool->started < pool->workers) {
        int worker = pool->started++;
        pool->running++;
        pthread_mutex_unlock(&pool->lock);
        pool->work(pool->context, worker);
        pthread_mutex_lock(&pool->lock);
        if (--pool->running == 0)
            pthread_cond_signal(&pool->finished);
    }
}

static void *serve(void *context)
{
    relief_pool *pool = context;
    pthread_mutex_lock(&pool->lock);
    for (run_waiting_workers(pool); !pool->closing; run_waiting_workers(pool))
        pthread_cond_wait(&pool->posted, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

void relief_pool_run(void *runner, int workers, relief_work_fn *work, void *context)
{
    relief_pool *pool = runner;
    pthread_mutex_lock(&pool->lock);
    if (pool->work) {
        pthread_mutex_unlock(&pool->lock);
        for (int worker = 0; worker < workers; worker++)
            work(context, worker);
        return;
    }
    pool->work = work;
    pool->context = context;
    pool->workers = workers;
    pool->started = 0;
    /* If a thread cannot start, the others and the caller do its share. */
    while (pool->thread_count < workers - 1 && pool->thread_count < RELIEF_MAX_THREADS &&
           pthread_create(&pool->threads[pool->thread_count], NULL, serve, pool) == 0)
        pool->thread_count++;
    pthread_cond_broadcast(&pool->posted);
    run_waiting_workers(pool);
    while (pool->running > 0)
        pthread_cond_wait(&pool->finished, &pool->lock);
    pool->work = NULL;
    pthread_mutex_unlock(&pool->lock);
}

static void close_pool(relief_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->posted);
    pthread_mutex_unlock(&pool->lock);
    for (int k = 0; k < pool->thread_count; k++)
        pthread_join(pool->threads[k], NULL);
    pthread_cond_destroy(&pool->posted);
    pthread_cond_destroy(&pool->finished);
    pthread_mutex_destroy(&pool->lock);
}

void relief_run_on_new_threads(int workers, relief_work_fn *work, void *context)
{
    relief_pool pool = IDLE_POOL;
    relief_pool_run(&pool, workers, work, context);
    close_pool(&pool);
}

relief_pool *relief_pool_create(relief_error *error)
{
    /* On the C heap, as there is no job. */
    relief_pool *pool = relief_allocate(1, sizeof *pool, error);
    if (pool)
        *pool = (relief_pool)IDLE_POOL;
    return pool;
}

void relief_pool_destroy(relief_pool *pool)
{
    if (pool)
        close_pool(pool);
    relief_free(pool);
}
