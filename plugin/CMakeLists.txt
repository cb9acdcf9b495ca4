file(GLOB llvm_prefixes /usr/lib/llvm-* /opt/homebrew/opt/ll[vd][mb]* /usr/local/opt/ll[vd][mb]*)
find_path(LLDB_INCLUDE_DIR lldb/API/LLDB.h HINTS ${llvm_prefixes} PATH_SUFFIXES include)
if(NOT LLDB_INCLUDE_DIR)
  message(FATAL_ERROR "LLDB's headers are missing: 'brew install llvm' or 'apt install liblldb-19-dev'")
endif()

if(APPLE) # static there, so that the plugin needs nothing from Homebrew at run time
  set(static_jansson libjansson.a)
endif()
find_path(JANSSON_INCLUDE_DIR jansson.h)
find_library(JANSSON_LIBRARY NAMES ${static_jansson} jansson)
if(NOT JANSSON_INCLUDE_DIR OR NOT JANSSON_LIBRARY)
  message(FATAL_ERROR "Jansson is missing: 'brew install jansson' or 'apt install libjansson-dev'")
endif()
find_package(Threads REQUIRED)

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
target_link_options(plugin PRIVATE $<$<PLATFORM_ID:Darwin>:LINKER:-undefined,dynamic_lookup>)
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
