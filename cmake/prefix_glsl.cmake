# Joins the shaders in INPUTS into OUTPUT for a host to compile, with `relief_own_` before each
# global name and macro that does not start with `relief_`. Globals are declared at a line's start.
set(text "\n#define MODEL_SHADOWS\n")
foreach(input IN LISTS INPUTS)
  file(READ ${input} piece)
  string(APPEND text "${piece}")
endforeach()
string(REGEX REPLACE " *//[^\n]*" "" text "${text}")
string(REGEX REPLACE "\n+" "\n" text "${text}")

set(word "[A-Za-z0-9_]+")
string(REGEX MATCHALL "#(define|ifdef|ifndef) ${word}|defined\\(${word}" names "${text}")
string(REGEX MATCHALL "\n[A-Za-z][A-Za-z0-9_, ]*" declarations "${text}")
string(REPLACE "," ";" declarations "${declarations}")
list(APPEND names ${declarations})
list(TRANSFORM names STRIP)
list(TRANSFORM names REPLACE "^.*[ (]" "")
list(FILTER names EXCLUDE REGEX "^(relief_|GL_|float$|int$|[a-z]?sampler[0-9])")
list(REMOVE_DUPLICATES names)

foreach(name IN LISTS names)
  foreach(pass 1 2) # Two uses may share the character between them.
    string(REGEX REPLACE "([^A-Za-z0-9_])${name}([^A-Za-z0-9_])" "\\1relief_own_${name}\\2"
      text "${text}")
  endforeach()
endforeach()
file(WRITE ${OUTPUT} "${text}#line 1\n")
