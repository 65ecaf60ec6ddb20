# One program for each test_*.c file. Its folder says what it links with.

function(relief_test_target target)
  relief_compile_options(${target})
  target_include_directories(${target} PRIVATE . ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${target} PRIVATE relief)
  relief_link_packages(${target} cmocka)
endfunction()

# Other C files in a folder are shared by its tests.
function(relief_tests folder)
  cmake_parse_arguments(with "" "" "LIBRARIES;PACKAGES;DEFINITIONS" ${ARGN})
  file(GLOB tests CONFIGURE_DEPENDS ${folder}/test_*.c)
  file(GLOB shared CONFIGURE_DEPENDS ${folder}/*.c)
  list(FILTER shared EXCLUDE REGEX "/test_[^/]*$")
  set(targets)
  if(shared)
    add_library(test-${folder}-shared STATIC ${shared})
    list(APPEND targets test-${folder}-shared)
  endif()
  foreach(source IN LISTS tests)
    get_filename_component(name ${source} NAME_WE)
    string(REPLACE test_ ${folder}_ name ${name})
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE $<TARGET_NAME_IF_EXISTS:test-${folder}-shared>)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES LABELS ${folder} TIMEOUT 1800)
    list(APPEND targets ${name})
  endforeach()
  foreach(target IN LISTS targets)
    target_link_libraries(${target} PRIVATE test-support ${with_LIBRARIES})
    target_compile_definitions(${target} PRIVATE ${with_DEFINITIONS})
    relief_test_target(${target})
    relief_link_packages(${target} ${with_PACKAGES})
  endforeach()
endfunction()

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test-support STATIC ${support})
relief_test_target(test-support)

find_program(RELIEF_CLANG clang)
if(RELIEF_CLANG)
  add_test(NAME released_layouts COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-layouts)
  set_tests_properties(released_layouts PROPERTIES LABELS released)
endif()

relief_tests(core)
if(RELIEF_IO)
  relief_tests(io LIBRARIES relief-io PACKAGES jansson libpng libtiff-4)
endif()
if(RELIEF_GL)
  relief_tests(gl LIBRARIES relief-gl PACKAGES epoxy
               DEFINITIONS RELIEF_SOURCE="${PROJECT_SOURCE_DIR}")
endif()
if(RELIEF_IO AND RELIEF_GL)
  relief_tests(world LIBRARIES relief-world PACKAGES epoxy)
endif()
if(RELIEF_GDAL AND RELIEF_GL)
  string(LENGTH "${RELIEF_SANITIZE}" sanitized)
  relief_tests(faults LIBRARIES relief-world
               -Wl,--wrap=posix_memalign,--wrap=free PACKAGES epoxy
               DEFINITIONS SANITIZED=$<BOOL:${sanitized}>)
endif()
if(RELIEF_COMMAND)
  relief_tests(app LIBRARIES relief-world PACKAGES jansson
               DEFINITIONS RELIEF_PROGRAM="$<TARGET_FILE:relief-command>"
                           RELIEF_SOURCE="${PROJECT_SOURCE_DIR}")
endif()
if(RELIEF_COMMAND AND RELIEF_GDAL)
  relief_tests(released LIBRARIES relief-io
               DEFINITIONS RELIEF_PROGRAM="$<TARGET_FILE:relief-command>"
                           RELEASED_FILES="${CMAKE_CURRENT_SOURCE_DIR}/released/files")
endif()
if(RELIEF_COMMAND AND RELIEF_VIEWER)
  relief_tests(viewer LIBRARIES relief-io PACKAGES x11
               DEFINITIONS RELIEF_PROGRAM="$<TARGET_FILE:relief-command>")
endif()

if(RELIEF_COMMAND AND RELIEF_VIEWER AND RELIEF_GDAL)
  file(GLOB pages CONFIGURE_DEPENDS ../README.md ../docs/*.md)
  foreach(page IN LISTS pages)
    get_filename_component(name ${page} NAME_WE)
    add_test(NAME docs_${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/docs/run-page
             $<TARGET_FILE:relief-command> ${page})
    set_tests_properties(docs_${name} PROPERTIES LABELS docs TIMEOUT 900)
  endforeach()
endif()
