/* The whole of relief. base.h gives the rules that hold throughout. */
#ifndef RELIEF_RELIEF_H
#define RELIEF_RELIEF_H

#include <relief/bake.h>
#include <relief/base.h>
#include <relief/camera.h>
#include <relief/clip.h>
#include <relief/controls.h>
#include <relief/crowd.h>
#include <relief/dataset.h>
#include <relief/edits.h>
#include <relief/erode.h>
#include <relief/export.h>
#include <relief/field.h>
#include <relief/generate.h>
#include <relief/gl.h>
#include <relief/ground.h>
#include <relief/image.h>
#include <relief/io.h>
#include <relief/lod.h>
#include <relief/look.h>
#include <relief/mesh.h>
#include <relief/model.h>
#include <relief/model_io.h>
#include <relief/path.h>
#include <relief/ray.h>
#include <relief/repair.h>
#include <relief/resample.h>
#include <relief/scene.h>
#include <relief/source.h>
#include <relief/survey.h>
#include <relief/terrain.h>
#include <relief/texture.h>
#include <relief/vec3.h>
#include <relief/walk.h>
#include <relief/world.h>

#endif
