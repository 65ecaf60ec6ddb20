# The courses are those of bench/frames.
target_sources(bench-large PRIVATE ../frames/course.c ../frames/results.c)
relief_link_packages(bench-large jansson)
