cmake_minimum_required(VERSION 3.21)
project(sava_ros)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(service_msgs REQUIRED)
find_package(std_msgs REQUIRED)

# The PyPI wheels of ROS export include paths of the machine that built them.
get_directory_property(imported IMPORTED_TARGETS)
list(FILTER imported INCLUDE REGEX "__rosidl_generator_py$")
foreach(target ${imported})
  get_property(dirs TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
  list(FILTER dirs EXCLUDE REGEX "^/opt/python/")
  set_property(TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${dirs})
endforeach()

file(GLOB interfaces CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} msg/*.msg srv/*.srv)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES std_msgs)

# One launcher for each console script in setup.cfg, where `ros2 run` looks for it.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS setup.cfg)
file(STRINGS setup.cfg entry_points REGEX "^[ \t]+[a-z0-9_]+ = ${PROJECT_NAME}\\..+:")
foreach(line ${entry_points})
  string(REGEX MATCH "([a-z0-9_]+) = (.+):(.+)" _ "${line}")
  set(executable ${CMAKE_MATCH_1})
  set(module ${CMAKE_MATCH_2})
  set(function ${CMAKE_MATCH_3})
  configure_file(resource/launcher.in launchers/${executable} @ONLY)
  install(PROGRAMS ${CMAKE_CURRENT_BINARY_DIR}/launchers/${executable} DESTINATION lib/${PROJECT_NAME})
endforeach()

# Under pip, setuptools ships these. rosidl has already called ament_python_install_package, and a
# second call is an error, so our modules are laid over the generated ones.
if(NOT BUILT_BY_PIP)
  install(DIRECTORY ${PROJECT_NAME}/ DESTINATION ${PYTHON_INSTALL_DIR}/${PROJECT_NAME}
          PATTERN "__pycache__" EXCLUDE PATTERN "*.pyc" EXCLUDE)
  install(PROGRAMS ${CMAKE_CURRENT_BINARY_DIR}/launchers/sava DESTINATION bin)
endif()

install(DIRECTORY launch config DESTINATION share/${PROJECT_NAME} PATTERN "__pycache__" EXCLUDE)

if(BUILD_TESTING)
  find_package(ament_cmake_pytest REQUIRED)
  ament_add_pytest_test(launch_testing test/integration/test_launch.py TIMEOUT 1200)
  ament_add_pytest_test(cv_bridge_parity test/integration/test_cv_bridge.py)
endif()

ament_export_dependencies(rosidl_default_runtime)
ament_package()
