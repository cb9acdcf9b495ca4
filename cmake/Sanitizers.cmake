# Sanitizers, and coverage for the fuzzers.
if(OBJCLOAD_FUZZ)
  set(OBJCLOAD_SANITIZE ON)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()

if(OBJCLOAD_SANITIZE)
  # The vptr check needs type information for LLDB's classes, which LLDB is built without.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr)
  add_compile_options(${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer -g)
  add_compile_definitions(OL_SANITIZE)
  add_link_options(${sanitizers})
  # LLDB has no sanitizer runtime of its own, so the plugin takes a shared one, to be preloaded.
  set(is_plugin $<STREQUAL:$<TARGET_PROPERTY:TYPE>,MODULE_LIBRARY>)
  add_link_options($<$<AND:${is_plugin},$<CXX_COMPILER_ID:Clang>>:-shared-libasan>)
endif()
