add_library(nvrtc SHARED Compiler.cpp JitLink.cpp Nvrtc.cpp)
target_include_directories(nvrtc PUBLIC ../cuport/include)
target_link_libraries(nvrtc PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(nvrtc PROPERTIES SOVERSION 13)
