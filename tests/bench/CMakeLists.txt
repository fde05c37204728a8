foreach(name simulated_noise real_noise)
  autobuild_test_program(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE tuner)
endforeach()
