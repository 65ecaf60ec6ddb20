/* Lets threads share what is made lazily: one changes it at a time, and only while none reads.
 *
 * Unlike a readers-writer lock, a reading can begin on one thread and end on another, as a
 * background job needs. A thread must end its own reading before it locks. */
#ifndef RELIEF_SHADING_GUARD_H
#define RELIEF_SHADING_GUARD_H

#include <pthread.h>

typedef struct relief_guard {
    pthread_mutex_t lock; /* Recursive. */
    pthread_mutex_t counting;
    pthread_cond_t unread;
    int readers;
} relief_guard;

void relief_guard_init(relief_guard *guard);
void relief_guard_release(relief_guard *guard);

/* Keeps out other lockers, and so new readers. */
void relief_guard_lock(relief_guard *guard);
void relief_guard_unlock(relief_guard *guard);

/* With the lock held, before a change that readers could see. */
void relief_guard_await_readers(relief_guard *guard);

/* With the lock held, or during another reading. */
void relief_guard_begin_reading(relief_guard *guard);
void relief_guard_end_reading(relief_guard *guard);

#endif
