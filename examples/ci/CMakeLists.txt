# One CTest test for each case under PORTS.
cmake_minimum_required(VERSION 3.18)
project(ports NONE)
enable_testing()

set(PORTS "${PROJECT_SOURCE_DIR}/tests/ports" CACHE PATH "The folder of cases")
set(ULPGATE_DEVICE auto CACHE STRING "auto, gpu or emulated")
find_program(ULPGATE ulpgate REQUIRED)

file(GLOB_RECURSE case_files CONFIGURE_DEPENDS RELATIVE "${PORTS}" "${PORTS}/case.yaml")
foreach(case_file IN LISTS case_files)
  get_filename_component(name "${case_file}" DIRECTORY)
  add_test(NAME "ulpgate/${name}"
           COMMAND "${ULPGATE}" check "${PORTS}/${case_file}" --device ${ULPGATE_DEVICE})
endforeach()
