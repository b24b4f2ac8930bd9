cmake_minimum_required(VERSION 3.22)
project(search LANGUAGES C)

find_package(whorl 1.1 REQUIRED)
add_executable(search search.c)
target_link_libraries(search PRIVATE whorl::whorl)

add_executable(search-static search.c)
target_link_libraries(search-static PRIVATE whorl::static)
