# How every target of the project is compiled.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

function(relief_compile_options target)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  # These let plain loops vectorize while every instruction set gives the same bits.
  target_compile_options(${target} PRIVATE
    -fopenmp-simd -fno-math-errno -fno-trapping-math -ffp-contract=off -fno-semantic-interposition
    -Wall -Wextra $<$<BOOL:${RELIEF_STRICT}>:-Werror>
    $<$<COMPILE_LANGUAGE:C>:-Wpedantic -Wshadow -Wvla -Wundef -Wformat=2 -Wfloat-conversion
      -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings>
    # Clang warns of each loop that it leaves scalar, as it must under a sanitizer.
    $<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>)
  if(RELIEF_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=${RELIEF_SANITIZE}
                           -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PRIVATE -fsanitize=${RELIEF_SANITIZE})
  endif()
endfunction()

# Adds each *_simd.c file once for every instruction set: see src/base/simd.h.
function(relief_add_kernels target)
  set(sets baseline)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND sets avx2 avx512)
  endif()
  set(avx2_flags -mavx2 -mbmi2)
  set(avx512_flags -mavx512f -mavx512vl -mavx512bw -mavx512dq -mbmi2 -mprefer-vector-width=512)
  foreach(set IN LISTS sets)
    set(objects ${target}-${set})
    add_library(${objects} OBJECT ${ARGN})
    relief_compile_options(${objects})
    target_compile_options(${objects} PRIVATE ${${set}_flags})
    target_compile_definitions(${objects} PRIVATE RELIEF_ISA_SUFFIX=${set})
    target_include_directories(${objects} PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
    if(NOT set STREQUAL baseline) # The linter needs to see a file only once.
      set_target_properties(${objects} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endif()
  endforeach()
endfunction()

# A shared object exports relief's names alone, not the linker's, and leaves none undefined.
function(relief_shared_link_options target)
  target_link_options(${target} PRIVATE
                      LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
  if(NOT RELIEF_SANITIZE) # A sanitizer's own names come from the program.
    target_link_options(${target} PRIVATE LINKER:--no-undefined)
  endif()
endfunction()

# A library of all the C files under the given folders.
function(relief_library target)
  list(TRANSFORM ARGN APPEND /*.c OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  set(kernels ${sources})
  list(FILTER kernels INCLUDE REGEX "_simd\\.c$")
  list(FILTER sources EXCLUDE REGEX "_simd\\.c$")
  add_library(${target} ${sources})
  add_library(relief::${target} ALIAS ${target})
  relief_compile_options(${target})
  # Before version 1, each minor version may change the interface.
  set_target_properties(${target} PROPERTIES VERSION ${PROJECT_VERSION}
                        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  relief_shared_link_options(${target})
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE ${PROJECT_SOURCE_DIR}/src)
  if(kernels)
    relief_add_kernels(${target} ${kernels})
  endif()
endfunction()

# Links a target with packages that pkg-config knows.
function(relief_link_packages target)
  find_package(PkgConfig REQUIRED)
  foreach(package IN LISTS ARGN)
    pkg_check_modules(relief_${package} REQUIRED QUIET IMPORTED_TARGET GLOBAL ${package})
    target_link_libraries(${target} PRIVATE PkgConfig::relief_${package})
  endforeach()
endfunction()

# It has no pkg-config file.
function(relief_link_meshoptimizer target)
  find_library(RELIEF_MESHOPTIMIZER meshoptimizer REQUIRED)
  target_link_libraries(${target} PRIVATE ${RELIEF_MESHOPTIMIZER})
endfunction()

# Lets a target's C files `#include "NAME.glsl.inc"` as the initializer of a char array that holds
# the text of NAME.glsl, for each shader under the current folder and each one named.
function(relief_embed_shaders target)
  file(GLOB_RECURSE shaders CONFIGURE_DEPENDS *.glsl ${ARGN})
  set(script ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
  foreach(shader IN LISTS shaders)
    get_filename_component(name ${shader} NAME)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.inc)
    add_custom_command(OUTPUT ${output} DEPENDS ${shader} ${script} VERBATIM
      COMMAND ${CMAKE_COMMAND} -DINPUT=${shader} -DOUTPUT=${output} -P ${script})
    target_sources(${target} PRIVATE ${output})
  endforeach()
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()
