# What `cmake --install` puts where. Every path in an installed file is relative to that file, so
# the prefix can be chosen at install time and the tree moved afterwards.

include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/relief)
set(generated ${PROJECT_BINARY_DIR}/install)

file(RELATIVE_PATH pc_to_libraries ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH pc_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH command_to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})

# Sets `packages` and `flags` to what a program must link besides the library, read from the
# target itself. A shared library needs only what it passes on.
function(relief_read_dependencies library)
  set(property LINK_LIBRARIES)
  if(BUILD_SHARED_LIBS)
    set(property INTERFACE_LINK_LIBRARIES)
  endif()
  get_target_property(links ${library} ${property})
  set(packages)
  set(flags)
  foreach(link IN LISTS links)
    if(link MATCHES "^PkgConfig::relief_(.+)")
      list(APPEND packages ${CMAKE_MATCH_1})
    elseif(link STREQUAL Threads::Threads)
      list(APPEND flags -pthread)
    elseif(IS_ABSOLUTE ${link})
      list(APPEND flags ${link})
    elseif(link MATCHES "^relief-")
      list(APPEND packages "${link} = ${PROJECT_VERSION}")
    elseif(NOT link STREQUAL relief)
      list(APPEND flags -l${link})
    endif()
  endforeach()
  list(JOIN packages " " packages)
  list(JOIN flags " " flags)
  set(packages "${packages}" PARENT_SCOPE)
  set(flags "${flags}" PARENT_SCOPE)
endfunction()

# Sets `${library}-packages` for the CMake package.
function(relief_install_library library description)
  if(NOT TARGET ${library})
    return()
  endif()
  set_target_properties(${library} PROPERTIES INSTALL_RPATH $ORIGIN)
  install(TARGETS ${library} EXPORT ${library}
          ARCHIVE COMPONENT dev
          LIBRARY COMPONENT main NAMELINK_COMPONENT dev
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ${library} FILE ${library}-targets.cmake NAMESPACE relief::
          DESTINATION ${package_folder} COMPONENT dev)
  relief_read_dependencies(${library})
  set(${library}-packages "${packages}" PARENT_SCOPE)
  if(NOT library STREQUAL relief)
    string(PREPEND packages "relief = ${PROJECT_VERSION} ")
  endif()
  configure_file(cmake/relief.pc.in ${generated}/${library}.pc @ONLY)
  install(FILES ${generated}/${library}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig
          COMPONENT dev)
endfunction()

relief_install_library(relief "Terrain: queries, generation, erosion, detail, meshes and animation")
relief_install_library(relief-io "Terrain, image, model and scene files for relief")
relief_install_library(relief-gl "Draws relief's terrain with OpenGL 3.3")
relief_install_library(relief-world "Loads and draws relief's scenes, with their characters")
install(DIRECTORY include/relief TYPE INCLUDE COMPONENT dev)

configure_package_config_file(cmake/relief-config.cmake.in ${generated}/relief-config.cmake
                              INSTALL_DESTINATION ${package_folder} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(${generated}/relief-config-version.cmake
                                 COMPATIBILITY SameMinorVersion)
install(FILES ${generated}/relief-config.cmake ${generated}/relief-config-version.cmake
        DESTINATION ${package_folder} COMPONENT dev)

if(TARGET relief-command)
  if(BUILD_SHARED_LIBS)
    set_target_properties(relief-command PROPERTIES INSTALL_RPATH $ORIGIN/${command_to_libraries})
  endif()
  install(TARGETS relief-command COMPONENT main)
endif()
install(FILES LICENSE TYPE DOC RENAME copyright COMPONENT main)
install(DIRECTORY docs examples TYPE DOC COMPONENT main)
