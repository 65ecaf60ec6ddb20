# A program with all of the command but its main(), which writes out the option tables.

add_executable(relief-manual main.c completion.c man_page.c
               "$<FILTER:$<TARGET_OBJECTS:relief-command>,EXCLUDE,/main\\.c\\.o$>")
relief_compile_options(relief-manual)
target_include_directories(relief-manual PRIVATE ${PROJECT_SOURCE_DIR}/app ${PROJECT_SOURCE_DIR}/src)
get_target_property(links relief-command LINK_LIBRARIES)
target_link_libraries(relief-manual PRIVATE ${links})
add_dependencies(relief-manual relief-command)

add_custom_command(OUTPUT relief.1 relief.bash COMMAND relief-manual relief.1 relief.bash
                   DEPENDS relief-manual)
add_custom_target(relief-manual-files ALL DEPENDS relief.1 relief.bash)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/relief.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1
        COMPONENT main)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/relief.bash RENAME relief
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT main)
