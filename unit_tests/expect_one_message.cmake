# cmake -DBUILD=<dir> -DTARGET=<target> -DMESSAGE=<text> -P: the target must fail with that one error.
execute_process(COMMAND ${CMAKE_COMMAND} --build ${BUILD} --target ${TARGET} OUTPUT_VARIABLE log ERROR_VARIABLE log)
string(REGEX MATCHALL ": error" errors "${log}")
list(LENGTH errors count)
if(NOT count EQUAL 1 OR NOT log MATCHES ": error[^\n]*${MESSAGE}")
  message(FATAL_ERROR "Expected one error, with \"${MESSAGE}\", but found ${count}:\n${log}")
endif()
