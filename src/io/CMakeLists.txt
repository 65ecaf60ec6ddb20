option(RELIEF_DRACO "Build the plug-in that decodes Draco meshes, which needs a C++ compiler" ON)

relief_library(relief-io .)
target_link_libraries(relief-io PUBLIC relief)
relief_link_packages(relief-io inih)
target_link_libraries(relief-io PRIVATE Threads::Threads)

relief_link_packages(relief-io jansson libarchive libisal libjpeg libpng libtiff-4 libwebp libzstd stb zlib)
relief_link_meshoptimizer(relief-io)
# Only OpenEXR's C core is linked: its package names the C++ libraries too, which are slow to load.
find_package(PkgConfig REQUIRED)
pkg_check_modules(relief_exr REQUIRED QUIET OpenEXR>=3.1)
pkg_get_variable(exr_suffix OpenEXR libsuffix)
find_library(RELIEF_EXR_CORE OpenEXRCore${exr_suffix} HINTS ${relief_exr_LIBRARY_DIRS} REQUIRED)
target_include_directories(relief-io SYSTEM PRIVATE ${relief_exr_INCLUDE_DIRS})
target_link_libraries(relief-io PRIVATE ${RELIEF_EXR_CORE})
target_link_libraries(relief-io PRIVATE ${CMAKE_DL_LIBS})

# The build tree holds the plug-in where an installed one does, so one search serves both.
include(GNUInstallDirs)
file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
set(RELIEF_PLUGIN_FOLDER ${library_folder}/relief)
set_target_properties(relief-io PROPERTIES
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${library_folder})
set_property(SOURCE plugins.c APPEND PROPERTY COMPILE_DEFINITIONS
             RELIEF_PLUGIN_SUFFIX="${CMAKE_SHARED_MODULE_SUFFIX}"
             RELIEF_PLUGIN_FOLDER="${RELIEF_PLUGIN_FOLDER}"
             RELIEF_INSTALLED_PLUGIN_FOLDER="${CMAKE_INSTALL_FULL_LIBDIR}/relief")
if(RELIEF_GDAL)
  add_subdirectory(${PROJECT_SOURCE_DIR}/plugins/gdal ${PROJECT_BINARY_DIR}/plugins/gdal)
  add_dependencies(relief-io relief-gdal)
endif()
if(RELIEF_DRACO)
  add_subdirectory(${PROJECT_SOURCE_DIR}/plugins/draco ${PROJECT_BINARY_DIR}/plugins/draco)
  add_dependencies(relief-io relief-draco)
endif()
