# An application outside the checkout. It takes Spalier from SPALIER_SOURCE_DIR, or else as an installed package.
cmake_minimum_required(VERSION 3.21)
project(Consumer LANGUAGES CXX)

if(SPALIER_SOURCE_DIR)
  find_package(Kokkos REQUIRED)
  add_subdirectory(${SPALIER_SOURCE_DIR} spalier)
else()
  find_package(Spalier 0.1 REQUIRED)
endif()

add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE Spalier::spalier)
