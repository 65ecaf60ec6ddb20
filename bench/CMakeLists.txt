# Each folder is one benchmark: its C files make the program bench/NAME-bench. A folder with a
# CMakeLists.txt adds to that target, bench-NAME.

add_library(bench-support STATIC support/bench.c ../tests/support/process.c)
relief_compile_options(bench-support)
target_include_directories(bench-support PUBLIC . ../src ../tests)
target_compile_definitions(bench-support PUBLIC RELIEF_PROGRAM="$<TARGET_FILE:relief-command>")
target_link_libraries(bench-support PUBLIC relief-io)

file(GLOB programs CONFIGURE_DEPENDS */main.c)
foreach(program IN LISTS programs)
  get_filename_component(folder ${program} DIRECTORY)
  get_filename_component(name ${folder} NAME)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  add_executable(bench-${name} ${sources})
  set_target_properties(bench-${name} PROPERTIES OUTPUT_NAME ${name}-bench)
  relief_compile_options(bench-${name})
  target_compile_definitions(bench-${name} PRIVATE BENCH_SOURCE="${folder}")
  target_link_libraries(bench-${name} PRIVATE bench-support)
  add_dependencies(bench-${name} relief-command)
  if(EXISTS ${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
