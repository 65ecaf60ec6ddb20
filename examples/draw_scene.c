/* Draw a scene file, a terrain file or the demo world into scene.png. Link with relief-world. */
#include <relief/relief.h>

#include <stdio.h>

int main(int argc, char **argv)
{
    relief_error error;
    relief_world *world = relief_world_open(argc > 1 ? argv[1] : NULL, NULL, &error);
    /* A game has a context already, and calls relief_world_draw for each frame. */
    relief_headless *context = world ? relief_headless_create(&error) : NULL;
    relief_image *picture =
        context ? relief_image_create(640, 360, 3, RELIEF_PIXEL_U8, &error) : NULL;
    bool done = picture && relief_headless_use(context, 1, 1, &error) &&
                relief_world_capture(world, 0, NULL, NULL, picture, NULL, NULL, &error) &&
                relief_image_write(picture, "scene.png", NULL, &error);
    if (done)
        puts("wrote scene.png");
    else
        fprintf(stderr, "%s\n", error.message);
    relief_image_destroy(picture);
    relief_world_destroy(world);
    relief_headless_destroy(context);
    return !done;
}
