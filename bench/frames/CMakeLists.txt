target_sources(bench-frames PRIVATE ${PROJECT_SOURCE_DIR}/tests/support/pixel_error.c)
relief_link_packages(bench-frames jansson)

enable_language(CXX)
add_executable(ogre-driver ogre_driver.cpp ogre_mend.cpp)
relief_compile_options(ogre-driver)
relief_link_packages(ogre-driver OGRE-Terrain gl)
target_link_libraries(ogre-driver PRIVATE ${CMAKE_DL_LIBS})
pkg_get_variable(ogre_plugins OGRE plugindir)
target_compile_definitions(ogre-driver PRIVATE OGRE_PLUGINS="${ogre_plugins}")

add_dependencies(bench-frames ogre-driver)
target_compile_definitions(bench-frames PRIVATE OGRE_DRIVER="$<TARGET_FILE:ogre-driver>")
