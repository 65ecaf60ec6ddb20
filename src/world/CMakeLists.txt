relief_library(relief-world .)
target_link_libraries(relief-world PUBLIC relief-io relief-gl)
relief_link_packages(relief-world epoxy)
