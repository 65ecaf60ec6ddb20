# Builds with relief's own tests, or by itself against an installed relief.
cmake_minimum_required(VERSION 3.22)
project(relief-examples LANGUAGES C)

if(PROJECT_IS_TOP_LEVEL)
  find_package(relief REQUIRED)
  enable_testing()
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(window REQUIRED QUIET IMPORTED_TARGET glfw3 epoxy)

# example(NAME EXPECTED_OUTPUT LIBRARY...)
function(example name expected)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE ${ARGN})
  if(NOT PROJECT_IS_TOP_LEVEL)
    relief_compile_options(${name})
  endif()
  add_test(NAME example_${name} COMMAND ${launcher} $<TARGET_FILE:${name}> ${arguments})
  set_tests_properties(example_${name} PROPERTIES LABELS examples
    PASS_REGULAR_EXPRESSION ${expected} FAIL_REGULAR_EXPRESSION "Sanitizer|runtime error")
endfunction()

example(make_world "world.png: 513x513, from -?[0-9]+ to [0-9]+ m" relief::relief-io)
example(draw_scene "wrote scene.png" relief::relief-world)
example(walk_and_pick "walked 1[0-9].*sees ground" relief::relief)
example(own_renderer "[1-9][0-9]+ triangles for this view.*in [1-9][0-9]* chunks" relief::relief)
example(blend_poses "linear: 0.707.*smooth: (0.9[0-9]|1.0)" relief::relief)

set(launcher xvfb-run -a)
set(arguments 3)
example(host_scene "3 frames" relief::relief-gl PkgConfig::window)
set(arguments 12)
example(game "12 frames, [1-9] craters" relief::relief-gl PkgConfig::window)
