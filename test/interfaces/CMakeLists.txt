# Builds the folder PACKAGE: only the types that we use, under their package's own name.
# With the same fields they have the same type hash, so DDS takes them for the real ones.
cmake_minimum_required(VERSION 3.21)
project(${PACKAGE})

set(dependencies builtin_interfaces geometry_msgs service_msgs std_msgs unique_identifier_msgs)
foreach(package ament_cmake rosidl_default_generators ${dependencies})
  find_package(${package} REQUIRED)
endforeach()
include(../../cmake/wheel_includes.cmake)

file(CONFIGURE OUTPUT package.xml CONTENT [[<package format="3">
  <name>${PACKAGE}</name>
  <version>0.0.0</version>
  <description>For the tests of gaze_dynamics</description>
  <maintainer email="nobody@example.com">nobody</maintainer>
  <license>Apache-2.0</license>
  <member_of_group>rosidl_interface_packages</member_of_group>
</package>]])
ament_package_xml(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(folder ${CMAKE_CURRENT_SOURCE_DIR}/${PACKAGE})
file(GLOB messages RELATIVE ${folder} ${folder}/msg/*.msg ${folder}/srv/*.srv)
list(TRANSFORM messages PREPEND ${folder}:)
rosidl_generate_interfaces(${PACKAGE} ${messages} DEPENDENCIES ${dependencies})
