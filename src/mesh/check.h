/* Checking a mesh's options. */
#ifndef RELIEF_MESH_CHECK_H
#define RELIEF_MESH_CHECK_H

#include <relief/mesh.h>

RELIEF_BEGIN_API

/* Fails, naming the options, if they conflict or make no sense: for refusing before a long job. */
bool relief_mesh_check(const relief_mesh_options *options, const relief_job *job,
                       relief_error *error);

RELIEF_END_API

#endif
