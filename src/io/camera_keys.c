/* Files of camera keys: a line each of SECONDS EX EY EZ LX LY LZ. */
#include <relief/path.h>

#include "base/c_locale.h"
#include "base/memory.h"
#include "camera/key.h"
#include "io/camera_keys.h"
#include "io/output/pending.h"
#include "io/text/table.h"

#include <string.h>

#define COLUMNS "SECONDS EX EY EZ LX LY LZ"
#define VERSION_LABEL "# relief camera path, version"

enum { FORMAT_VERSION = 1, NUMBERS = 7, MOST_BYTES = 16 << 20 };

typedef struct key_list {
    relief_camera_key *keys;
    size_t count, capacity;
} key_list;

static int rank_name(const void *context, const char *name, int column)
{
    static const char *const brief[NUMBERS] = {"t s sec secs second seconds time",
                                               "ex eyex",
                                               "ey eyey",
                                               "ez eyez",
                                               "lx lookx tx",
                                               "ly looky ty",
                                               "lz lookz tz"};
    static const char *const axes[] = {"x", "y", "z"};
    static const char *const points[] = {"eye cam camera pos position from",
                                         "look lookat target at to focus"};
    (void)context;
    if (relief_name_has(name, "pitch yaw roll heading azimuth tilt dir* frame") ||
        relief_name_is_degrees(name))
        return -1;
    if (relief_name_has(name, brief[column]))
        return RELIEF_RANK_SURE;
    if (column == 0 || !relief_name_has(name, axes[(column - 1) % 3]))
        return 0;
    bool of_eye = column <= 3;
    if (relief_name_has(name, points[!of_eye]))
        return RELIEF_RANK_SURE;
    return of_eye && !relief_name_has(name, points[1]);
}

static const relief_columns columns = {
    .count = NUMBERS,
    .titles = {"SECONDS", "EX", "EY", "EZ", "LX", "LY", "LZ"},
    .summary = COLUMNS,
    .rank = rank_name,
    .first_optional = NUMBERS,
    .exact = true,
};

static double unit_of(const char *name, int column)
{
    if (column == 0)
        return relief_name_has(name, "ms millisec*")  ? 0.001
               : relief_name_has(name, "min minutes") ? 60
                                                      : 1;
    return relief_name_metres(name) > 0 ? relief_name_metres(name) : 1;
}

static bool add_key(key_list *list, const relief_heading *heading, double n[NUMBERS],
                    relief_error *error)
{
    for (int column = 0; column < NUMBERS; column++)
        n[column] *= unit_of(heading->names[column], column);
    relief_camera_key key = {n[0], {n[1], n[2], n[3]}, {n[4], n[5], n[6]}};
    if (!relief_camera_key_check(&key, list->count ? &list->keys[list->count - 1] : NULL, error))
        return false;
    if (list->count && key.time - list->keys[0].time > RELIEF_MAX_PATH_SECONDS)
        return relief_fail(error, RELIEF_ERROR_LIMIT, "a path lasts at most %d seconds",
                           RELIEF_MAX_PATH_SECONDS);
    /* On the C heap, for the caller to free(). */
    if (!relief_reserve(&list->keys, &list->capacity, list->count + 1, sizeof key, error))
        return false;
    list->keys[list->count++] = key;
    return true;
}

static bool take_keys(key_list *list, const char *file, const char *text, size_t size,
                      relief_error *error)
{
    const char *label = strstr(text, VERSION_LABEL);
    if (label && strtol(label + strlen(VERSION_LABEL), NULL, 10) > FORMAT_VERSION)
        return relief_fail(error, RELIEF_ERROR_DATA, "%s: written by a newer relief", file);
    relief_source source = relief_source_in_memory(text, size, file);
    relief_table table = {.text = {.source = &source, .error = error}, .columns = &columns};
    bool done = true;
    for (double numbers[NUMBERS]; done && relief_table_next(&table, numbers);)
        done = add_key(list, &table.heading, numbers, error);
    relief_free(table.text.buffer);
    if (!done || !relief_table_check(&table))
        return relief_table_fail_in(&table, file);
    return list->count > 0 ||
           relief_fail(error, RELIEF_ERROR_DATA, "%s: holds no line of " COLUMNS, file);
}

relief_camera_key *relief_camera_keys_read_with(const char *file, size_t *count,
                                                const relief_job *job, relief_error *error)
{
    size_t size = 0;
    char *text = relief_job_read_text(job, file, MOST_BYTES, &size, error);
    key_list list = {0};
    if (text && !take_keys(&list, file, text, size, error)) {
        relief_free(list.keys);
        list = (key_list){0};
    }
    relief_free(text);
    *count = list.count;
    return list.keys;
}

relief_camera_key *relief_camera_keys_read(const char *file, size_t *count, relief_error *error)
{
    return relief_camera_keys_read_with(file, count, NULL, error);
}

/* A key is written in the usual order, which a header must not contradict. */
static bool check_order(const char *file, const char *text, size_t size, relief_error *error)
{
    relief_source source = relief_source_in_memory(text, size, file);
    relief_table table = {.text = {.source = &source, .error = error}, .columns = &columns};
    double unused[NUMBERS];
    relief_table_next(&table, unused);
    relief_free(table.text.buffer);
    if (table.text.failed)
        return relief_table_fail_in(&table, file);
    for (int column = 0; column < NUMBERS && table.heading.width > 0; column++)
        if (table.heading.fields[column] >= 0 &&
            (table.heading.fields[column] != column ||
             unit_of(table.heading.names[column], column) != 1))
            return relief_fail(
                error, RELIEF_ERROR_DATA,
                "%s: a key can be added only to seconds and metres, in the order " COLUMNS, file);
    return true;
}

bool relief_camera_key_append(const relief_camera_key *key, const char *file, relief_error *error)
{
    size_t size = 0;
    char *text = relief_text_read(file, MOST_BYTES, &size, error);
    relief_output output = {0};
    bool ready =
        text && check_order(file, text, size, error) && relief_output_open(&output, file, error);
    if (ready) {
        if (size == 0)
            fprintf(output.stream, VERSION_LABEL " %d\n# " COLUMNS "\n", FORMAT_VERSION);
        else
            fprintf(output.stream, "%s%s", text, text[size - 1] == '\n' ? "" : "\n");
        locale_t locale = relief_c_locale_enter();
        fprintf(output.stream, "%.10g  %.10g %.10g %.10g  %.10g %.10g %.10g\n", key->time,
                key->eye.x, key->eye.y, key->eye.z, key->look.x, key->look.y, key->look.z);
        relief_c_locale_leave(locale);
    }
    relief_free(text);
    return relief_output_finish(&output, 1, ready, error);
}
