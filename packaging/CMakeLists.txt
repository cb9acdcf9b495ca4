# What an installed tree has beside the build's products, and the archive. No file in it names the
# prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)

install(EXPORT objcload NAMESPACE objcload:: FILE objcloadConfig.cmake
        DESTINATION lib/cmake/objcload)
write_basic_package_version_file(objcloadConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/objcloadConfigVersion.cmake
        DESTINATION lib/cmake/objcload)

configure_file(objcload.pc.in objcload.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/objcload.pc DESTINATION lib/pkgconfig)

install(FILES ../LICENSE NOTICES DESTINATION share/doc/objcload)

set(CPACK_GENERATOR TGZ)
set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
include(CPack)
