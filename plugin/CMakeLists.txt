# The build tree has the layout of an installed one, so both find the plugin in the same way.
set(plugin_dir lib/objcload)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/plugin/program/[^/]*$")
add_library(commands STATIC ${sources})
target_include_directories(commands PUBLIC .)
target_compile_definitions(commands PUBLIC OL_VERSION="${PROJECT_VERSION}")
target_include_directories(commands SYSTEM PRIVATE ${JANSSON_INCLUDE_DIR})
target_link_libraries(commands PUBLIC runtime-model ${JANSSON_LIBRARY} Threads::Threads)

# It is not linked to liblldb: the SB API comes from whichever LLDB loads it.
file(GLOB sources CONFIGURE_DEPENDS lldb/*.cpp)
add_library(plugin MODULE ${sources})
target_include_directories(plugin SYSTEM PRIVATE ${LLDB_INCLUDE_DIR})
target_compile_options(plugin PRIVATE -fno-rtti)
target_link_libraries(plugin PRIVATE commands)
if(APPLE) # without the list, it would export what it takes from static libraries
  target_link_options(plugin PRIVATE LINKER:-undefined,dynamic_lookup LINKER:-dead_strip
    LINKER:-exported_symbols_list,${CMAKE_CURRENT_SOURCE_DIR}/exports.txt)
endif()
set_target_properties(plugin PROPERTIES
  OUTPUT_NAME objcload
  SUFFIX ${CMAKE_SHARED_LIBRARY_SUFFIX}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${plugin_dir})
configure_file(objcload.py ${PROJECT_BINARY_DIR}/${plugin_dir}/objcload.py COPYONLY)

file(GLOB sources CONFIGURE_DEPENDS program/*.c)
add_executable(objcload ${sources})
target_compile_definitions(objcload PRIVATE
  OL_LOADER_FROM_PROGRAM="../${plugin_dir}/objcload.py")
target_link_libraries(objcload PRIVATE commands)
set_target_properties(objcload PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

install(TARGETS objcload DESTINATION bin)
install(TARGETS plugin DESTINATION ${plugin_dir})
install(FILES objcload.py DESTINATION ${plugin_dir})

# A program for another system cannot be run to print its manual, but a native build of it can.
set(OBJCLOAD_NATIVE_PROGRAM "" CACHE FILEPATH "When cross-compiling, an objcload that runs here")
set(native_program $<TARGET_FILE:objcload>)
if(CMAKE_CROSSCOMPILING)
  set(native_program ${OBJCLOAD_NATIVE_PROGRAM})
endif()
if(native_program)
  set(manual ${PROJECT_BINARY_DIR}/objcload.1)
  add_custom_command(OUTPUT ${manual} COMMAND ${native_program} manpage > ${manual}
                     DEPENDS ${native_program} VERBATIM)
  add_custom_target(manual ALL DEPENDS ${manual})
  install(FILES ${manual} DESTINATION share/man/man1)
endif()
