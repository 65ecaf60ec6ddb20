# One libFuzzer program, fuzz/NAME-fuzz, for each NAME.c here. scripts/fuzz builds and runs them.

add_library(fuzz-support STATIC support/fuzzing.c)
relief_compile_options(fuzz-support)
target_include_directories(fuzz-support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(fuzz-support PUBLIC relief-io)

add_custom_target(fuzzers)
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  # Without RELIEF_FUZZ they are only compiled, so that they keep up with the library.
  if(RELIEF_FUZZ)
    add_executable(fuzz-${name} ${source})
    set_target_properties(fuzz-${name} PROPERTIES OUTPUT_NAME ${name}-fuzz)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz-${name} OBJECT ${source})
  endif()
  relief_compile_options(fuzz-${name})
  target_link_libraries(fuzz-${name} PRIVATE fuzz-support)
  add_dependencies(fuzzers fuzz-${name})
endforeach()
