# Finds what the product is built from, or says in one line how to get it.
function(require what macos debian)
  foreach(variable ${ARGN})
    if(NOT ${variable})
      if(APPLE)
        set(remedy "${macos}")
      else()
        set(remedy "apt install ${debian}")
      endif()
      # CMake does not wrap a message that starts with a space.
      message(FATAL_ERROR " Cannot find ${what}: run '${remedy}', or set ${variable}.")
    endif()
  endforeach()
endfunction()

# Xcode has no SB headers. Those of any LLDB from 16 on will do, since the ABI is stable.
file(GLOB llvm_prefixes /usr/lib/llvm-* /opt/homebrew/opt/ll[vd][mb]* /usr/local/opt/ll[vd][mb]*)
list(REVERSE llvm_prefixes)
find_path(LLDB_INCLUDE_DIR lldb/API/LLDB.h HINTS ${llvm_prefixes} PATH_SUFFIXES include)
require("LLDB's headers" "brew install lldb" liblldb-19-dev LLDB_INCLUDE_DIR)

find_path(UTHASH_INCLUDE_DIR uthash.h)
require(uthash "brew install uthash" uthash-dev UTHASH_INCLUDE_DIR)

# On macOS nothing may come from Homebrew at run time: Jansson is static, and libffi is the SDK's.
set(jansson_name jansson)
set(ffi_search)
if(APPLE)
  set(jansson_name libjansson.a)
  set(sdk ${CMAKE_OSX_SYSROOT})
  if(NOT IS_DIRECTORY "${sdk}")
    execute_process(COMMAND xcrun --show-sdk-path
                    OUTPUT_VARIABLE sdk OUTPUT_STRIP_TRAILING_WHITESPACE)
  endif()
  set(ffi_search PATHS ${sdk}/usr/include/ffi ${sdk}/usr/lib NO_DEFAULT_PATH)
endif()

find_path(JANSSON_INCLUDE_DIR jansson.h)
find_library(JANSSON_LIBRARY ${jansson_name})
require(Jansson "brew install jansson" libjansson-dev JANSSON_INCLUDE_DIR JANSSON_LIBRARY)

find_path(FFI_INCLUDE_DIR ffi.h ${ffi_search})
find_library(FFI_LIBRARY ffi ${ffi_search})
require(libffi "xcode-select --install" libffi-dev FFI_INCLUDE_DIR FFI_LIBRARY)

find_package(Threads REQUIRED)
