cmake_minimum_required(VERSION 3.20)
project(objcload VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "The Objective-C runtime's classes and +load order, in LLDB")

option(BUILD_TESTING "Build the tests" ON)
option(OBJCLOAD_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wshadow -Wconversion $<$<BOOL:${OBJCLOAD_WERROR}>:-Werror>)

add_subdirectory(runtime-model)
add_subdirectory(plugin)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests/unit)
endif()
