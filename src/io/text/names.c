#include "io/text/names.h"

#include "base/memory.h"

#include <string.h>
#include <strings.h>

#define US_FOOT (1200.0 / 3937)

#define DEGREES "deg degree degrees dd"
#define DEPTHS "depth* tiefe profondeur profundidad sounding*"
#define NOT_MEASURES                                                                               \
    "id fid oid objectid pointid index idx no nr num number count ref source tid mask msk stk "    \
    "swb hem "                                                                                     \
    "edm flm wbm err error uncert* std stdev sigma accuracy quality flag class intensity time "    \
    "date "                                                                                        \
    "hillshade shade* slope aspect curvature diff* tpi tri twi ndvi rough* preview browse thumb* " \
    "matchtag name unnamed bnds bounds thickness"
/* Things whose height or depth is not that of the ground. */
#define COVERS                                                                                     \
    "canopy chm tree trees veg* building* snow ice soil sediment flood cloud wave sensor antenna " \
    "target instrument pole prism"

static const struct {
    const char *words;
    double metres;
} units[] = {
    {"km kilomet*", 1000},    {"dm decimet*", 0.1},
    {"cm centimet*", 0.01},   {"mm millimet*", 0.001},
    {"ftus usft", US_FOOT},   {"ft foot feet elevft zft heightft altft depthft", 0.3048},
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

static const char *const angles[2] = {"lon long lng longitud* laenge l\xc3\xa4nge",
                                      "lat latitud* breite"};

int relief_name_rank_axis(const char *name, int axis, bool degrees)
{
    static const char *const plain[2] = {"x xc xcoord coordx utmx", "y yc ycoord coordy utmy"};
    static const char *const compass[2] = {
        "east easting eastings rechts rechtswert ost est este oost utme",
        "north northing northings hoch hochwert nord norte noord utmn"};
    static const char *const initials[2] = {"e", "n"};
    /* Surveyors call the northing X. */
    if (relief_name_has(name, "err error std stdev sigma index idx") ||
        (relief_name_has(name, plain[axis]) && relief_name_has(name, compass[1 - axis])))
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
        "z zcoord elev* alt altitud* height* hgt hoehe h\xc3\xb6he hohe hoogte cota quota topo* "
        "dem dtm "
        "dsm dgm mnt srtm gdem nasadem gebco etopo terrain ground orog* hsurf relief bathy* "
        "surface "
        "bed bedrock",
        DEPTHS,
    };
    if (relief_name_has(name, NOT_MEASURES) || !name[strspn(name, " \t")] ||
        strcasecmp(name, "band") == 0 || strcasecmp(name, "z0") == 0 ||
        (is_bare(name) && relief_name_has(name, "row col column")))
        return 0;
    if (relief_name_has(name, COVERS " water"))
        return 1;
    int rank = rank_among(name, lists, RELIEF_COUNT_OF(lists));
    return rank > 0                                                           ? rank
           : relief_name_has(name, "h rl level value val data gridcode grid") ? 2
                                                                              : 1;
}

bool relief_name_is_depth(const char *name)
{
    return relief_name_has(name, DEPTHS) && !relief_name_has(name, COVERS);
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
