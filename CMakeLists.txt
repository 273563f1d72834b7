# colcon runs this file directly; pip runs it through setup.py.
cmake_minimum_required(VERSION 3.21)
project(gaze_dynamics)

# Each stage's declaration is a module with the name of its executable.
file(GLOB stages CONFIGURE_DEPENDS ${PROJECT_NAME}/pipeline/stages/[a-z]*.py)
list(TRANSFORM stages REPLACE ".*/(.*)[.]py$" "\\1")
set(NODES camera overlay sound minimum_risk ${stages})

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(service_msgs REQUIRED)
find_package(std_msgs REQUIRED)
include(cmake/wheel_includes.cmake)

file(GLOB interfaces RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS msg/*.msg srv/*.srv)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES builtin_interfaces std_msgs)

# Not ament_python_install_package(): rosidl has already called it for this name.
set(python_package ${PYTHON_INSTALL_DIR}/${PROJECT_NAME})
install(DIRECTORY ${PROJECT_NAME}/ DESTINATION ${python_package}
  PATTERN __pycache__ EXCLUDE PATTERN msg EXCLUDE PATTERN srv EXCLUDE PATTERN *.so EXCLUDE)
install(DIRECTORY config msg resource DESTINATION ${python_package}/share)
install(DIRECTORY config examples launch DESTINATION share/${PROJECT_NAME} PATTERN __pycache__ EXCLUDE)

function(install_script name module call)
  configure_file(cmake/script.in scripts/${name} @ONLY)
  foreach(destination ${ARGN})
    install(PROGRAMS ${CMAKE_CURRENT_BINARY_DIR}/scripts/${name} DESTINATION ${destination})
  endforeach()
endfunction()

install_script(gaze-dynamics cli.main "main()" bin lib/${PROJECT_NAME})
install_script(recorder nodes.recorder.main "main()" lib/${PROJECT_NAME})
install_script(replay nodes.playback.replay "main()" lib/${PROJECT_NAME})
foreach(node ${NODES})
  install_script(${node} nodes.main "main(\"${node}\")" lib/${PROJECT_NAME})
endforeach()

ament_export_dependencies(rosidl_default_runtime)
ament_package()
