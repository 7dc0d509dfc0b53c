# `cmake --install`: the build tree's layout, in two components. Nothing in it names the prefix.
include(CMakePackageConfigHelpers)
set(libraries ${CUPORT_TOOLKIT_SUBDIR}/lib64)

foreach(product IN LISTS products)
  set(component compiler)
  if(NOT product MATCHES "^cuport-(cc|translate|opt)$")
    set(component runtime)
  endif()
  get_target_property(type ${product} TYPE)
  if(type STREQUAL EXECUTABLE)
    set_property(TARGET ${product} APPEND PROPERTY INSTALL_RPATH $ORIGIN/../${libraries})
  else()
    set_property(TARGET ${product} APPEND PROPERTY INSTALL_RPATH $ORIGIN)
  endif()
  if(component STREQUAL compiler)
    set_property(TARGET ${product} APPEND PROPERTY INSTALL_RPATH ${LLVM_LIBRARY_DIRS})
  endif()
  install(TARGETS ${product}
    RUNTIME DESTINATION bin COMPONENT ${component}
    LIBRARY DESTINATION ${libraries} COMPONENT ${component} NAMELINK_COMPONENT compiler)
endforeach()

install(DIRECTORY ${CUPORT_TOOLKIT_DIR}/bin ${CUPORT_TOOLKIT_DIR}/nvvm ${link_folder}
  runtime/cuport/include DESTINATION ${CUPORT_TOOLKIT_SUBDIR} COMPONENT compiler)
install(FILES ${CUPORT_TOOLKIT_DIR}/lib DESTINATION ${CUPORT_TOOLKIT_SUBDIR} COMPONENT runtime)
install(TARGETS cuport-static ARCHIVE DESTINATION ${libraries} COMPONENT compiler)
install(DIRECTORY ${toolkit_libraries}/stubs DESTINATION ${libraries} COMPONENT compiler)
install(FILES ${loaded_names} DESTINATION ${libraries} COMPONENT runtime)
install(FILES ${link_scripts} DESTINATION ${libraries} COMPONENT compiler)

configure_file(${CMAKE_CURRENT_LIST_DIR}/cuportConfig.cmake lib/cmake/cuport/cuportConfig.cmake
  COPYONLY)
write_basic_package_version_file(lib/cmake/cuport/cuportConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
configure_file(${CMAKE_CURRENT_LIST_DIR}/cuport.pc.in lib/pkgconfig/cuport.pc @ONLY)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/cmake ${PROJECT_BINARY_DIR}/lib/pkgconfig
  DESTINATION lib COMPONENT compiler)

install(FILES LICENSE DESTINATION share/doc/cuport-runtime RENAME copyright COMPONENT runtime)
install(FILES LICENSE DESTINATION share/doc/cuport RENAME copyright COMPONENT compiler)
install(DIRECTORY docs/ DESTINATION share/doc/cuport COMPONENT compiler)
