/* Telling from their names which of a character's animations is its walk. */
#include "parts.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <strings.h>

/* What a name costs: its gait's place in the list, and each other word in it. */
enum { GAIT_COST = 10, WORD_COST = 1, DETOUR_COST = 1000 };

/* Each list ends with NULL, and holds the beginnings of words. */
static const char *const gaits[] = {"walk", "stroll", "march",  "trot",   "jog",
                                    "run",  "canter", "gallop", "sprint", NULL};
static const char *const idling[] = {"idle", "stand", NULL};
/* Words that make a gait something other than steady going ahead. */
static const char *const detours[] = {"back",  "bwd",    "rev",    "left",  "right", "side",
                                      "straf", "turn",   "start",  "stop",  "end",   "jump",
                                      "idle",  "crouch", "attack", "shoot", NULL};

/* Words end where the letters do, or at a capital after a small letter: Walk_Back, WalkBack. */
static size_t word_length(const char *word)
{
    size_t length = 1;
    while (isalpha((unsigned char)word[length]) &&
           !(isupper((unsigned char)word[length]) && islower((unsigned char)word[length - 1])))
        length++;
    return length;
}

/* -1 if the word starts with none of them. */
static int place_in(const char *const *stems, const char *word)
{
    for (int k = 0; stems[k]; k++)
        if (strncasecmp(word, stems[k], strlen(stems[k])) == 0)
            return k;
    return -1;
}

/* INT_MAX if none of the stems is in it. */
static int cost_of(const char *name, const char *const *stems)
{
    /* Exporters put the rig's name first, as in Walker|Idle; some put a take's name last. */
    const char *bar = strchr(name, '|');
    int best = INT_MAX;
    int others = 0;
    for (const char *word = bar ? bar : name; *word;) {
        if (!isalpha((unsigned char)*word)) {
            word++;
            continue;
        }
        int place = place_in(stems, word);
        if (place >= 0 && place < best)
            best = place;
        else if (place < 0)
            others += place_in(detours, word) >= 0 ? DETOUR_COST : WORD_COST;
        word += word_length(word);
    }
    return best == INT_MAX ? INT_MAX : best * GAIT_COST + others;
}

static size_t find_cheapest(const relief_lines *names, const char *const *stems)
{
    size_t best = names->count;
    int least = INT_MAX;
    for (size_t k = 0; k < names->count; k++) {
        int cost = cost_of(names->items[k], stems);
        if (cost < least) {
            least = cost;
            best = k;
        }
    }
    return best;
}

size_t relief_find_gait_name(const relief_lines *names)
{
    return find_cheapest(names, gaits);
}

size_t relief_find_idle_name(const relief_lines *names)
{
    return find_cheapest(names, idling);
}
