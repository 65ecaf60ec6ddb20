/* Scene files: inih splits the lines, and the option table gives them meaning. */

#include "base/memory.h"
#include "io/paths.h"
#include "io/scene/contents.h"
#include "io/scene/scene_file.h"
#include "io/scene/tables.h"
#include "io/scene/upkeep.h"

#include <ctype.h>
#include <ini.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t"
#define NO_BREAK_SPACE "\xc2\xa0" /* Comes with text that is pasted from a page. */

enum { MOST_BYTES = 1 << 20, MOST_GROUPS = 8, MOST_KEYS = 256, MOST_TILES = 4096 };

/* The keys that only a file has. */
typedef struct preamble {
    int version;
    const char *terrain;
} preamble;

static const relief_option preamble_options[] = {
    {"version", "N", &relief_option_integers, offsetof(preamble, version), .min = 1, .max = 1e9},
    {"terrain", "FILE", &relief_option_path, offsetof(preamble, terrain), .help = NULL},
    {0},
};

static const relief_option_group preamble_group = {"Scene", preamble_options};

typedef struct reader {
    relief_scene *scene;
    const char *path;
    char *rest; /* The text not yet read. */
    int line;
    bool heading; /* The line last given to inih was one. */
    bool is_cue;  /* The line last given to inih was not from the file. */
    bool awaited; /* inih owes a key for the line last given. */
    bool has_keys, failed;
    relief_error cause;

    preamble preamble;
    relief_option_binding top[MOST_GROUPS];
    size_t top_count;
    relief_option_binding section; /* With no group, keys are the scene's own. */
    struct {
        const relief_option *option;
        int line;
    } seen[MOST_KEYS];
    size_t seen_count;
} reader;

static bool take_heading(reader *in, const char *heading)
{
    const char *kind = heading + strspn(heading, BLANKS);
    size_t kind_length = strcspn(kind, BLANKS);
    const char *name = kind + kind_length + strspn(kind + kind_length, BLANKS);
    int name_length = (int)strlen(name);
    while (name_length > 0 && isblank((unsigned char)name[name_length - 1]))
        name_length--;
    if (!in->section.group && strcasecmp(kind, "scene") == 0)
        return true;
    const relief_scene_section *const *each = relief_scene_sections;
    while (*each && (strlen((*each)->kind) != kind_length ||
                     strncasecmp((*each)->kind, kind, kind_length) != 0))
        each++;
    if (!*each || name_length == 0)
        return relief_fail(&in->cause, RELIEF_ERROR_DATA,
                           "expected [layer NAME] or [character NAME], not [%s]", heading);
    const char *kept = relief_scene_adopt(
        in->scene, relief_format(&in->cause, "%.*s", name_length, name), &in->cause);
    in->section.group = (*each)->group;
    in->section.values = kept ? (*each)->add(in->scene, kept, &in->cause) : NULL;
    in->seen_count = 0;
    return in->section.values;
}

static bool refuse_key(reader *in, const char *key)
{
    void *values = NULL;
    if (in->section.group && relief_option_find(in->top, in->top_count, key, &values))
        return relief_fail(&in->cause, RELIEF_ERROR_DATA, "%s: belongs above the first section",
                           key);
    for (const relief_scene_section *const *each = relief_scene_sections; *each; each++)
        if (relief_option_find(&(relief_option_binding){(*each)->group, NULL}, 1, key, &values))
            return relief_fail(&in->cause, RELIEF_ERROR_DATA, "%s: belongs under [%s NAME]", key,
                               (*each)->kind);
    const char *near = in->section.group ? relief_option_suggest(&in->section, 1, key)
                                         : relief_option_suggest(in->top, in->top_count, key);
    if (near)
        return relief_fail(&in->cause, RELIEF_ERROR_DATA, "%.64s: unknown key; did you mean %s?",
                           key, near);
    return relief_fail(&in->cause, RELIEF_ERROR_DATA, "%.64s: unknown key", key);
}

static bool check_first_time(reader *in, const relief_option *option)
{
    for (size_t k = 0; k < in->seen_count; k++)
        if (in->seen[k].option == option)
            return relief_fail(&in->cause, RELIEF_ERROR_DATA, "%s: already given on line %d",
                               option->name, in->seen[k].line);
    if (in->seen_count < MOST_KEYS) {
        in->seen[in->seen_count].option = option;
        in->seen[in->seen_count++].line = in->line;
    }
    return true;
}

/* The length of an unquoted value, up to a comment. In a file's name, as in "map #2.png", a '#'
 * starts one only if it stands alone. */
static size_t length_before_comment(const char *value, bool is_path)
{
    size_t length = 0;
    for (size_t k = 0; value[k]; k++) {
        if (value[k] == '#' && length < k && (!is_path || strchr(BLANKS, value[k + 1])))
            break;
        if (!isblank((unsigned char)value[k]))
            length = k + 1;
    }
    return length;
}

/* Where a quoted value ends, with at most a comment after it; NULL if it is not one. */
static const char *closing_quote(const char *value)
{
    const char *end = *value == '"' || *value == '\'' ? strchr(value + 1, *value) : NULL;
    while (end && !strchr("#", end[1 + strspn(end + 1, BLANKS)]))
        end = strchr(end + 1, *value);
    return end;
}

/* A value less its quotes or comment, and a path as seen from here. The scene owns it. */
static const char *keep_value(reader *in, const char *value, bool is_path)
{
    while (strncmp(value, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)) == 0)
        value += strlen(NO_BREAK_SPACE);
    const char *closing = closing_quote(value);
    size_t length = closing ? (size_t)(closing - ++value) : length_before_comment(value, is_path);
    char *text = relief_format(&in->cause, "%.*s", (int)length, value);
    if (text && is_path && *text) {
        char *name = text;
        for (char *slash = name; (slash = strchr(slash, '\\'));)
            *slash = '/';
        text = relief_path_beside(in->path, name, &in->cause);
        relief_free(name);
    }
    if (!relief_scene_adopt(in->scene, text, &in->cause))
        return NULL;
    in->scene->blocks->line = is_path ? in->line : 0;
    return text;
}

static bool add_tile(reader *in)
{
    relief_scene *scene = in->scene;
    if (scene->terrain_count == MOST_TILES)
        return relief_fail(&in->cause, RELIEF_ERROR_LIMIT, "terrain: more than %d tiles",
                           MOST_TILES);
    if (!scene->terrain) {
        /* On the C heap, as the names are. */
        void *names = relief_allocate(MOST_TILES, sizeof *scene->terrain, &in->cause);
        scene->terrain = relief_scene_adopt(scene, names, &in->cause);
    }
    if (scene->terrain)
        scene->terrain[scene->terrain_count++] = in->preamble.terrain;
    return scene->terrain;
}

static bool take_key(reader *in, const char *key, const char *value)
{
    void *values = NULL;
    const relief_option *option = in->section.group
                                      ? relief_option_find(&in->section, 1, key, &values)
                                      : relief_option_find(in->top, in->top_count, key, &values);
    if (!option)
        return refuse_key(in, key);
    bool is_path = option->type == &relief_option_path;
    bool is_tile = is_path && values == &in->preamble;
    const char *text = keep_value(in, value, is_path);
    if (!text || (!is_tile && !check_first_time(in, option)))
        return false;
    if (!relief_option_parse(option, text, values, &in->cause))
        return relief_fail_in(&in->cause, option->name);
    if (in->preamble.version > RELIEF_SCENE_VERSION)
        return relief_fail(&in->cause, RELIEF_ERROR_DATA,
                           "version %d needs a newer relief; this one reads version %d",
                           in->preamble.version, RELIEF_SCENE_VERSION);
    if (is_tile && !add_tile(in))
        return false;
    return in->scene->terrain_count == 0 || !relief_scene_is_generated(in->scene) ||
           relief_fail(&in->cause, RELIEF_ERROR_DATA,
                       "%s: a scene has terrain or generate, not both", option->name);
}

static int on_key(void *context, const char *section, const char *key, const char *value)
{
    reader *in = context;
    in->failed = !(in->is_cue ? take_heading(in, section) : take_key(in, key, value));
    in->awaited = false;
    in->has_keys = true;
    return !in->failed;
}

/* Gives inih a line at a time, unindented lest it join them. inih tells of a heading only with a
 * key under it, so each is followed by an empty one as a cue. */
static char *next_line(char *buffer, int size, void *context)
{
    reader *in = context;
    in->is_cue = in->heading;
    in->heading = false;
    if (in->is_cue)
        return memcpy(buffer, "=", sizeof "=");
    if (in->awaited)
        in->failed = !relief_fail(&in->cause, RELIEF_ERROR_DATA,
                                  "expected KEY = VALUE, such as wireframe = true");
    if (in->failed || !in->rest)
        return NULL;
    const char *line = strsep(&in->rest, "\n");
    in->line++;
    while (isspace((unsigned char)*line))
        line++;
    in->heading = *line == '[';
    in->awaited = !strchr(";#", *line);
    size_t heading_length = in->heading ? strcspn(line, "];") : 0;
    if (snprintf(buffer, (size_t)size, "%s", line) > RELIEF_SCENE_LONGEST_LINE)
        in->failed = !relief_fail(&in->cause, RELIEF_ERROR_LIMIT, "a line of over %d bytes",
                                  RELIEF_SCENE_LONGEST_LINE);
    else if (in->heading && line[heading_length] != ']')
        in->failed = !relief_fail(&in->cause, RELIEF_ERROR_DATA, "a heading with no closing ]");
    return in->failed ? NULL : buffer;
}

/* Debian's inih takes its limit from a global. Raising it harms no other user in the process. */
static void allow_long_lines(void)
{
    if (ini_max_line < RELIEF_SCENE_LONGEST_LINE + 3)
        ini_max_line = RELIEF_SCENE_LONGEST_LINE + 3;
}

bool relief_scene_read_with(relief_scene *scene, const char *path, const relief_job *job,
                            relief_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, allow_long_lines);
    *scene = relief_scene_defaults();
    char *text = relief_job_read_text(job, path, MOST_BYTES, NULL, error);
    if (!text)
        return false;
    reader in = {.scene = scene, .path = path, .rest = text};
    in.top[in.top_count++] = (relief_option_binding){&preamble_group, &in.preamble};
    for (const relief_option_group *const *group = relief_scene_groups; *group; group++)
        in.top[in.top_count++] = (relief_option_binding){*group, scene};
    ini_parse_stream(next_line, &in, on_key, &in);
    relief_free(text);
    /* An empty file is more likely cut short than meant to show the demo world. */
    if (!in.failed) {
        relief_scene_migrate(scene, in.preamble.version);
        return in.has_keys ||
               relief_fail(error, RELIEF_ERROR_DATA, "%s: holds no KEY = VALUE", path);
    }
    relief_scene_release(scene);
    *scene = relief_scene_defaults();
    relief_status status =
        in.cause.status == RELIEF_ERROR_ARGUMENT ? RELIEF_ERROR_DATA : in.cause.status;
    return relief_fail(error, status, "%s:%d: %s", path, in.line, in.cause.message);
}

bool relief_scene_read(relief_scene *scene, const char *path, relief_error *error)
{
    return relief_scene_read_with(scene, path, NULL, error);
}

void relief_scene_locate_error(const relief_scene *scene, const char *path, relief_error *error)
{
    for (const struct relief_scene_block *block = scene->blocks; block; block = block->next) {
        size_t length = block->line ? strlen(block->bytes) : 0;
        if (length && error->status == RELIEF_ERROR_FILE &&
            strncmp(error->message, block->bytes, length) == 0 && error->message[length] == ':') {
            relief_fail(error, error->status, "%s:%d: %s", path, block->line, error->message);
            return;
        }
    }
}
