/* Telling characters from terrains by name. */
#ifndef RELIEF_IO_MODEL_SOURCES_H
#define RELIEF_IO_MODEL_SOURCES_H

#include <relief/base.h>

RELIEF_BEGIN_API

/* Whether `source` names a character rather than a terrain. */
bool relief_is_character(const char *source, const relief_job *job);

RELIEF_END_API

#endif
