#include "shading/gate.h"

void relief_gate_init(relief_gate *gate)
{
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&gate->lock, &recursive);
    pthread_mutexattr_destroy(&recursive);
    pthread_mutex_init(&gate->counting, NULL);
    pthread_cond_init(&gate->unread, NULL);
    gate->readers = 0;
}

void relief_gate_release(relief_gate *gate)
{
    relief_gate_await_readers(gate);
    pthread_cond_destroy(&gate->unread);
    pthread_mutex_destroy(&gate->counting);
    pthread_mutex_destroy(&gate->lock);
}

void relief_gate_lock(relief_gate *gate)
{
    pthread_mutex_lock(&gate->lock);
}

void relief_gate_unlock(relief_gate *gate)
{
    pthread_mutex_unlock(&gate->lock);
}

void relief_gate_await_readers(relief_gate *gate)
{
    pthread_mutex_lock(&gate->counting);
    while (gate->readers > 0)
        pthread_cond_wait(&gate->unread, &gate->counting);
    pthread_mutex_unlock(&gate->counting);
}

void relief_gate_begin_reading(relief_gate *gate)
{
    pthread_mutex_lock(&gate->counting);
    gate->readers++;
    pthread_mutex_unlock(&gate->counting);
}

void relief_gate_end_reading(relief_gate *gate)
{
    pthread_mutex_lock(&gate->counting);
    if (--gate->readers == 0)
        pthread_cond_broadcast(&gate->unread);
    pthread_mutex_unlock(&gate->counting);
}
