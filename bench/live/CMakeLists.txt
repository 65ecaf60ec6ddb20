# The courses and Ogre's driver are those of bench/frames.
target_sources(bench-live PRIVATE ../frames/course.c ../frames/results.c ../frames/sides.c)
target_link_libraries(bench-live PRIVATE relief-world)
relief_link_packages(bench-live jansson)

add_executable(relief-driver driver/relief_driver.c)
relief_compile_options(relief-driver)
target_link_libraries(relief-driver PRIVATE bench-support relief-world)
relief_link_packages(relief-driver epoxy)

add_dependencies(bench-live ogre-driver relief-driver)
target_compile_definitions(bench-live PRIVATE OGRE_DRIVER="$<TARGET_FILE:ogre-driver>"
                           RELIEF_DRIVER="$<TARGET_FILE:relief-driver>")
