file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)

function(add_model_library name)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
  target_include_directories(${name} SYSTEM PRIVATE ${UTHASH_INCLUDE_DIR} ${FFI_INCLUDE_DIR})
  target_link_libraries(${name} PUBLIC $<BUILD_INTERFACE:${FFI_LIBRARY}> $<INSTALL_INTERFACE:ffi>)
endfunction()

add_model_library(runtime-model)
set(installed runtime-model)
if(CMAKE_INTERPROCEDURAL_OPTIMIZATION) # only the compiler that made such objects can link them
  set(installed runtime-model-without-lto)
  add_model_library(${installed})
  set_target_properties(${installed} PROPERTIES
    INTERPROCEDURAL_OPTIMIZATION OFF EXPORT_COMPILE_COMMANDS OFF)
endif()

set_target_properties(${installed} PROPERTIES OUTPUT_NAME objcload-model EXPORT_NAME runtime-model)
# The headers name each other from include/objcload, and a user names them from include.
install(TARGETS ${installed} EXPORT objcload DESTINATION lib
        INCLUDES DESTINATION include include/objcload)
install(DIRECTORY ./ DESTINATION include/objcload FILES_MATCHING PATTERN *.h)
