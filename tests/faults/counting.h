/* A host's allocator that counts. It aborts if a block comes back with another size. */
#ifndef TESTS_COUNTING_H
#define TESTS_COUNTING_H

#include <relief/base.h>

#include <stdatomic.h>

/* Starts zeroed. */
typedef struct counting {
    atomic_size_t bytes;       /* All that it ever gave. */
    atomic_size_t live_blocks; /* Not yet given back. */
    size_t largest;            /* It refuses a larger block; 0 for no limit. */
} counting;

relief_allocator counting_allocator(counting *counts);

#endif
