# Debian packages, one for each install component: see scripts/package.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The relief authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "terrain engine")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR})
set(same_relief "relief (= ${PROJECT_VERSION})")

set(CPACK_DEBIAN_MAIN_PACKAGE_NAME relief)
set(CPACK_DEBIAN_MAIN_DESCRIPTION "See, fly over, walk on, make and export terrain.")
# These are opened at run time, where dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS "libegl1, libgl1, libgl1-mesa-dri")
if(RELIEF_VIEWER)
  string(APPEND CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS ", libglfw3 | libglfw3-wayland, fonts-dejavu-core")
endif()
set(CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS "ffmpeg, relief-gdal")

set(CPACK_DEBIAN_GDAL_PACKAGE_NAME relief-gdal)
set(CPACK_DEBIAN_GDAL_DESCRIPTION "The plug-in for most GIS formats and coordinate systems.")
set(CPACK_DEBIAN_GDAL_PACKAGE_DEPENDS ${same_relief})

set(CPACK_DEBIAN_DEV_PACKAGE_NAME librelief-dev)
set(CPACK_DEBIAN_DEV_DESCRIPTION "Headers, libraries, and files for pkg-config and CMake.")
set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS libc6-dev)
if(BUILD_SHARED_LIBS)
  string(APPEND CPACK_DEBIAN_DEV_PACKAGE_DEPENDS ", ${same_relief}")
endif()
# The core needs none of these. They are what the build took, less the command's own
# and the plug-ins'.
file(STRINGS scripts/packages/build.txt libraries REGEX "^lib.*-dev$")
list(FILTER libraries EXCLUDE REGEX "libc6|draco|gdal|glfw")
list(JOIN libraries ", " CPACK_DEBIAN_DEV_PACKAGE_RECOMMENDS)

include(CPack)
