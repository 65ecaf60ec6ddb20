file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
if(NOT RELIEF_VIEWER)
  list(FILTER sources EXCLUDE REGEX "/app/viewer/[^/]*$")
endif()
add_executable(relief-command ${sources})
set_target_properties(relief-command PROPERTIES OUTPUT_NAME relief
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
relief_compile_options(relief-command)
target_include_directories(relief-command PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(relief-command PRIVATE relief-world Threads::Threads)
relief_link_packages(relief-command jansson epoxy)
target_compile_definitions(relief-command PRIVATE RELIEF_VIEWER=$<BOOL:${RELIEF_VIEWER}>)

if(RELIEF_VIEWER)
  # Only GLFW's header: the viewer loads the library when it opens its window.
  find_path(RELIEF_GLFW_HEADERS GLFW/glfw3.h REQUIRED)
  find_file(RELIEF_FONT DejaVuSans.ttf REQUIRED PATHS /usr/share/fonts
            PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts TTF DOC "The font of the viewer's overlay")
  target_include_directories(relief-command SYSTEM PRIVATE ${RELIEF_GLFW_HEADERS})
  target_compile_definitions(relief-command PRIVATE RELIEF_FONT="${RELIEF_FONT}")
  target_link_libraries(relief-command PRIVATE ${CMAKE_DL_LIBS})
  relief_link_packages(relief-command stb)
  relief_embed_shaders(relief-command)
endif()
