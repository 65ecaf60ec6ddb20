enable_language(CXX)
add_library(relief-draco MODULE draco.cpp)
set_target_properties(relief-draco PROPERTIES PREFIX ""
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/${RELIEF_PLUGIN_FOLDER})
# No sanitizer: the C++ compiler may be of another make than the C one, with another runtime.
set(RELIEF_SANITIZE "")
set_target_properties(relief-draco PROPERTIES COMPILE_OPTIONS "")
relief_compile_options(relief-draco)
target_include_directories(relief-draco PRIVATE ${PROJECT_SOURCE_DIR}/include
                           ${PROJECT_SOURCE_DIR}/src)
relief_shared_link_options(relief-draco)
relief_link_packages(relief-draco draco)
install(TARGETS relief-draco LIBRARY DESTINATION ${RELIEF_PLUGIN_FOLDER} COMPONENT main)
