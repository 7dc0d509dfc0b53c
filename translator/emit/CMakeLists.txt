# The text of launcher/NAME.hpp, as the constant kNAMEText.
file(GLOB parts CONFIGURE_DEPENDS launcher/*.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${parts})
foreach(part IN LISTS parts)
  cmake_path(GET part STEM name)
  file(READ ${part} text)
  string(APPEND constants "constexpr llvm::StringRef k${name}Text = R\"part(${text})part\";\n")
endforeach()
file(CONFIGURE OUTPUT LauncherParts.inc CONTENT "@constants@" @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
cuport_add_llvm_library(cuport-emit ${sources})
target_include_directories(cuport-emit PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(cuport-emit PUBLIC cuport-frontend)
