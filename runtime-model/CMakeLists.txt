find_path(UTHASH_INCLUDE_DIR uthash.h)
if(NOT UTHASH_INCLUDE_DIR)
  message(FATAL_ERROR "uthash.h is missing: 'brew install uthash' or 'apt install uthash-dev'")
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(runtime-model STATIC ${sources})
target_include_directories(runtime-model PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_include_directories(runtime-model SYSTEM PRIVATE ${UTHASH_INCLUDE_DIR})
