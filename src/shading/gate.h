/* Lets threads share what is made lazily: one changes it at a time, and only while none reads.
 *
 * Unlike a readers-writer lock, a reading can begin on one thread and end on another, as a
 * background job needs. A thread must end its own reading before it locks. */
#ifndef RELIEF_SHADING_GATE_H
#define RELIEF_SHADING_GATE_H

#include <pthread.h>

typedef struct relief_gate {
    pthread_mutex_t lock; /* Recursive. */
    pthread_mutex_t counting;
    pthread_cond_t unread;
    int readers;
} relief_gate;

void relief_gate_init(relief_gate *gate);
void relief_gate_release(relief_gate *gate);

/* Keeps out other lockers, and so new readers. */
void relief_gate_lock(relief_gate *gate);
void relief_gate_unlock(relief_gate *gate);

/* With the lock held, before a change that readers could see. */
void relief_gate_await_readers(relief_gate *gate);

/* With the lock held, or during another reading. */
void relief_gate_begin_reading(relief_gate *gate);
void relief_gate_end_reading(relief_gate *gate);

#endif
