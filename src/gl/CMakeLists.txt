relief_library(relief-gl .)
target_link_libraries(relief-gl PUBLIC relief)
relief_link_packages(relief-gl epoxy)
relief_embed_shaders(relief-gl ../base/srgb.glsl ../shading/formulas.glsl)

# What relief_light_glsl hands out.
set(pieces shaders/dialect.glsl ../base/srgb.glsl ../shading/formulas.glsl shaders/atmosphere.glsl
  shaders/model_shadows.glsl shaders/host_light.glsl)
set(joined ${CMAKE_CURRENT_BINARY_DIR}/embedded/host.glsl)
set(scripts ${PROJECT_SOURCE_DIR}/cmake)
add_custom_command(OUTPUT ${joined}.inc BYPRODUCTS ${joined} VERBATIM
  DEPENDS ${pieces} ${scripts}/prefix_glsl.cmake ${scripts}/embed.cmake
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMAND ${CMAKE_COMMAND} "-DINPUTS=${pieces}" -DOUTPUT=${joined} -P ${scripts}/prefix_glsl.cmake
  COMMAND ${CMAKE_COMMAND} -DINPUT=${joined} -DOUTPUT=${joined}.inc -P ${scripts}/embed.cmake)
target_sources(relief-gl PRIVATE ${joined}.inc)

relief_link_meshoptimizer(relief-gl)
