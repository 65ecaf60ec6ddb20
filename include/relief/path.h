/* Camera paths: keys joined by a spline that stays above the ground. */
#ifndef RELIEF_PATH_H
#define RELIEF_PATH_H

#include <relief/camera.h>

RELIEF_BEGIN_API

/* The most seconds from a path's first key to its last. */
#define RELIEF_MAX_PATH_SECONDS 86400

typedef struct relief_camera_key {
    double time; /* Seconds. */
    relief_vec3 eye, look;
} relief_camera_key;

typedef struct relief_camera_path relief_camera_path;

/* Joins one or more keys. The path meets every key that is above `ground`, and rises smoothly over
 * what lies between them. It borrows `ground`, which must outlive it and stay the same; NULL
 * means no ground. If the last key repeats the first, the path loops without a jolt. */
relief_camera_path *relief_camera_path_create(const relief_camera_key *keys, size_t count,
                                              const relief_field *ground, relief_error *error);

/* One turn from `start` around the vertical through the point that it looks at. */
relief_camera_path *relief_camera_path_orbit(const relief_camera *start, double seconds,
                                             const relief_field *ground, relief_error *error);

/* An overview to start such a turn from, which keeps the whole terrain in the picture all round. */
relief_camera relief_camera_turntable(const relief_pyramid *pyramid,
                                      const relief_overview *overview);

/* Ten seconds that come down from `start`, fly low over `ground` and end on foot. */
relief_camera_path *relief_camera_path_tour(const relief_camera *start, const relief_field *ground,
                                            relief_error *error);

void relief_camera_path_destroy(relief_camera_path *path);

/* Seconds from the first key to the last. */
double relief_camera_path_duration(const relief_camera_path *path);

/* Moves `camera` to where the path is, some seconds after its first key; its lens stays. Before
 * the first key and after the last, the path stands still. */
void relief_camera_path_place(const relief_camera_path *path, double seconds,
                              relief_camera *camera);

/* How many frames run from the first key to the last, both included, at a positive rate. */
int relief_camera_path_frames(const relief_camera_path *path, double fps);

/* The seconds after the first key at which a frame, counted from 0, is seen. */
double relief_camera_path_frame_time(const relief_camera_path *path, double fps, int frame);

/* Reads a file with one key a line: SECONDS EX EY EZ LX LY LZ. Link with relief-io. The caller
 * frees the `count` keys. */
relief_camera_key *relief_camera_keys_read(const char *file, size_t *count, relief_error *error);

/* The same from the job's files. */
relief_camera_key *relief_camera_keys_read_with(const char *file, size_t *count,
                                                const relief_job *job, relief_error *error);

RELIEF_END_API

#endif
