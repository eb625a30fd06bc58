# A program and a static library. With -DPLANT=ON, main.c declares `widen` wrongly.
cmake_minimum_required(VERSION 3.20)
project(shapes C)

option(PLANT "Plant a mismatch" OFF)

add_library(shapes STATIC src/widen.c src/area.c)
add_executable(app src/main.c)
target_link_libraries(app PRIVATE shapes)
if(PLANT)
  target_compile_definitions(app PRIVATE PLANT)
endif()
