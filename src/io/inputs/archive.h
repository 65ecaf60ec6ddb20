/* Unpacking ZIP, tar and 7z archives, and single compressed files. Every checksum is verified. */
#ifndef RELIEF_IO_INPUTS_ARCHIVE_H
#define RELIEF_IO_INPUTS_ARCHIVE_H

#include <relief/base.h>

bool relief_archive_recognized(const char *path, const relief_job *job);

/* Whether its name ends as an archive's does. */
bool relief_archive_named(const char *path);

/* Writes its files under `folder`, which exists and is empty. Errors do not name the archive. Safe
 * from several threads, as it reports no progress: it only stops if `go_on` fails. `bounds` are a
 * reader's. */
bool relief_archive_unpack(const char *path, const char *folder, const double *bounds,
                           const relief_job *go_on, relief_error *error);

/* Puts in that folder the sidecars that lie beside the archive, as dem.prj or dem.prj.gz does
 * beside dem.asc.gz. Errors name the sidecar. */
bool relief_archive_bring_sidecars(const char *path, const char *folder, const relief_job *go_on,
                                   relief_error *error);

#endif
