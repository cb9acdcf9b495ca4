# tools/fuzz builds and runs these.
file(GLOB sources CONFIGURE_DEPENDS support/*.c)
add_library(fuzz-support STATIC ${sources})
target_include_directories(fuzz-support SYSTEM PUBLIC ${JANSSON_INCLUDE_DIR})
target_link_libraries(fuzz-support PUBLIC commands)

file(GLOB sources CONFIGURE_DEPENDS fuzz_*.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE fuzz-support)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  # So that the counts of edges are of the product alone.
  target_compile_options(${name} PRIVATE -fno-sanitize=fuzzer-no-link)
endforeach()
target_compile_options(fuzz-support PRIVATE -fno-sanitize=fuzzer-no-link)

add_executable(fail_everywhere fail_everywhere.c)
target_link_libraries(fail_everywhere PRIVATE fuzz-support)
target_link_options(fail_everywhere PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
