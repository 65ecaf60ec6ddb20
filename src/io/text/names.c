#include "io/text/names.h"

#include "base/memory.h"

#include <string.h>
#include <strings.h>

#define US_FOOT (1200.0 / 3937)

#define DEGREES "deg degree degrees dd"
#define DEPTHS "depth* tiefe profondeur profundidad sounding*"
#define NOT_MEASURES                                                                               \
    "id fid oid objectid index idx no nr num number count row col column ref source tid mask msk " \
    "stk swb hem edm flm wbm err error uncert* std stdev sigma accuracy quality flag class "       \
    "intensity time date hillshade shade* slope aspect preview browse thumb* matchtag name "       \
    "unnamed bnds bounds thickness"

static const struct {
    const char *words;
    double metres;
} units[] = {
    {"km kilomet*", 1000},    {"dm decimet*", 0.1},
    {"cm centimet*", 0.01},   {"mm millimet*", 0.001},
    {"ftus usft", US_FOOT},   {"ft foot feet", 0.3048},
    {"fathom* fath", 1.8288}, {"yd yard yards", 0.9144},
    {"inch inches", 0.0254},  {"m metre metres meter meters metro metros masl mamsl gpm", 1},
};

static bool is_lower(char letter)
{
    return (letter >= 'a' && letter <= 'z') || (unsigned char)letter >= 0x80;
}

static bool is_upper(char letter)
{
    return letter >= 'A' && letter <= 'Z';
}

/* Moves `name` to its next word, and returns that word's length: 0 at the end. */
static size_t next_word(const char **name)
{
    while (**name && !is_lower(**name) && !is_upper(**name))
        ++*name;
    size_t length = 0;
    while (is_upper((*name)[length]))
        length++;
    while (is_lower((*name)[length]))
        length++;
    return length;
}

static bool is_among(const char *word, size_t length, const char *words)
{
    while (*words) {
        size_t size = strcspn(words, " ");
        bool open = words[size - 1] == '*';
        size_t letters = size - open;
        if ((open ? length >= letters : length == letters) &&
            strncasecmp(word, words, letters) == 0)
            return true;
        words += size + (words[size] == ' ');
    }
    return false;
}

bool relief_name_has(const char *name, const char *words)
{
    for (size_t length; (length = next_word(&name)); name += length)
        if (is_among(name, length, words))
            return true;
    return false;
}

/* Whether it is one word, but for any unit. */
static bool is_bare(const char *name)
{
    int count = 0;
    for (size_t length; (length = next_word(&name)); name += length) {
        bool unit = is_among(name, length, DEGREES " us survey");
        for (size_t k = 0; k < RELIEF_COUNT_OF(units); k++)
            unit |= is_among(name, length, units[k].words);
        count += !unit;
    }
    return count == 1;
}

/* `lists` run from the surest words to the least. A bare name outranks one with more words. */
static int rank_among(const char *name, const char *const *lists, int count)
{
    for (int k = 0; k < count; k++)
        if (relief_name_has(name, lists[k]))
            return RELIEF_RANK_SURE + 2 * (count - 1 - k) + is_bare(name);
    return 0;
}

static const char *const angles[2] = {"lon long lng longitud*", "lat latitud*"};

int relief_name_rank_axis(const char *name, int axis, bool degrees)
{
    static const char *const plain[2] = {"x xcoord coordx utmx", "y ycoord coordy utmy"};
    static const char *const compass[2] = {"east easting eastings rechts rechtswert ost utme",
                                           "north northing northings hoch hochwert nord utmn"};
    static const char *const initials[2] = {"e", "n"};
    if (relief_name_has(name, "err error std stdev sigma index idx"))
        return 0;
    const char *const lists[] = {degrees ? angles[axis] : "", plain[axis], compass[axis],
                                 angles[axis]};
    int rank = rank_among(name, lists, RELIEF_COUNT_OF(lists));
    return rank == 0 && relief_name_has(name, initials[axis]) ? 1 + is_bare(name) : rank;
}

bool relief_name_is_degrees(const char *name)
{
    return relief_name_has(name, angles[0]) || relief_name_has(name, angles[1]) ||
           relief_name_has(name, DEGREES);
}

int relief_name_rank_height(const char *name)
{
    static const char *const lists[] = {
        "z zcoord elev* alt altitud* height* hgt hoehe h\xc3\xb6he hohe topo* dem dtm dsm dgm mnt "
        "terrain orog* relief bathy* surface bed bedrock",
        DEPTHS,
    };
    if (relief_name_has(name, NOT_MEASURES) || !name[strspn(name, " \t")] ||
        strcasecmp(name, "band") == 0)
        return 0;
    int rank = rank_among(name, lists, RELIEF_COUNT_OF(lists));
    return rank > 0 ? rank : relief_name_has(name, "h rl level value val data") ? 2 : 1;
}

bool relief_name_is_depth(const char *name)
{
    return relief_name_has(name, DEPTHS);
}

double relief_name_metres(const char *name)
{
    for (size_t k = 0; k < RELIEF_COUNT_OF(units); k++)
        if (relief_name_has(name, units[k].words)) {
            bool surveyed = units[k].metres == 0.3048 && relief_name_has(name, "us survey");
            return surveyed ? US_FOOT : units[k].metres;
        }
    return 0;
}
