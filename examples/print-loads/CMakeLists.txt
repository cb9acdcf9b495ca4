# cmake -S . -B build -DCMAKE_PREFIX_PATH=<where objcload is installed>
cmake_minimum_required(VERSION 3.20)
project(print-loads C)

find_package(objcload 0.1 REQUIRED)
add_executable(print-loads print_loads.c)
target_link_libraries(print-loads PRIVATE objcload::runtime-model)
