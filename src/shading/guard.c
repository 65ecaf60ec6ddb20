#include "shading/guard.h"

void relief_guard_init(relief_guard *guard)
{
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&guard->lock, &recursive);
    pthread_mutexattr_destroy(&recursive);
    pthread_mutex_init(&guard->counting, NULL);
    pthread_cond_init(&guard->unread, NULL);
    guard->readers = 0;
}

void relief_guard_release(relief_guard *guard)
{
    relief_guard_await_readers(guard);
    pthread_cond_destroy(&guard->unread);
    pthread_mutex_destroy(&guard->counting);
    pthread_mutex_destroy(&guard->lock);
}

void relief_guard_lock(relief_guard *guard)
{
    pthread_mutex_lock(&guard->lock);
}

void relief_guard_unlock(relief_guard *guard)
{
    pthread_mutex_unlock(&guard->lock);
}

void relief_guard_await_readers(relief_guard *guard)
{
    pthread_mutex_lock(&guard->counting);
    while (guard->readers > 0)
        pthread_cond_wait(&guard->unread, &guard->counting);
    pthread_mutex_unlock(&guard->counting);
}

void relief_guard_begin_reading(relief_guard *guard)
{
    pthread_mutex_lock(&guard->counting);
    guard->readers++;
    pthread_mutex_unlock(&guard->counting);
}

void relief_guard_end_reading(relief_guard *guard)
{
    pthread_mutex_lock(&guard->counting);
    if (--guard->readers == 0)
        pthread_cond_broadcast(&guard->unread);
    pthread_mutex_unlock(&guard->counting);
}
