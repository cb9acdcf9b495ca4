find_path(UTHASH_INCLUDE_DIR uthash.h)
if(NOT UTHASH_INCLUDE_DIR)
  message(FATAL_ERROR "uthash.h is missing: 'brew install uthash' or 'apt install uthash-dev'")
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(runtime-model STATIC ${sources})
target_include_directories(runtime-model PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_include_directories(runtime-model SYSTEM PRIVATE ${UTHASH_INCLUDE_DIR})

# macOS has libffi in its SDK, with the header in a directory of its own.
find_path(FFI_INCLUDE_DIR ffi.h PATH_SUFFIXES ffi)
find_library(FFI_LIBRARY ffi)
if(NOT FFI_INCLUDE_DIR OR NOT FFI_LIBRARY)
  message(FATAL_ERROR "libffi is missing: 'xcode-select --install' or 'apt install libffi-dev'")
endif()
target_include_directories(runtime-model SYSTEM PRIVATE ${FFI_INCLUDE_DIR})
target_link_libraries(runtime-model PUBLIC ${FFI_LIBRARY})
