#include "io/gis/gis.h"

#include "io/plugins.h"

#define QUOTE_NOW(name) #name
#define QUOTE(name) QUOTE_NOW(name)

const relief_gis_plugin *relief_gis_load(relief_error *error)
{
    const char *failure = NULL;
    const relief_gis_plugin *plugin =
        relief_plugin_load("relief-gdal", "RELIEF_GDAL_PLUGIN", QUOTE(RELIEF_GIS_PLUGIN), &failure);
    if (!plugin)
        relief_fail(error, RELIEF_ERROR_UNSUPPORTED,
                    "GIS files need relief's GDAL plug-in (%s): install the package relief-gdal, "
                    "or install libgdal-dev and build relief with -DRELIEF_GDAL=ON",
                    failure);
    return plugin;
}
