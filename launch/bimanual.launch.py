"""The station's nodes. `sava up` starts the same list where `launch` is absent."""

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from sava_ros.errors import USER_ERROR_STATUS
from sava_ros.nodes.wiring.environment import ros_environment
from sava_ros.station.graph import plan_nodes
from sava_ros.station.settings import describe_arguments, read_arguments


def stop_if_misconfigured(event, _context):
    """After any other exit the remaining nodes stay up, and hold the arms. None is ever respawned."""
    if event.returncode == USER_ERROR_STATUS:
        return [Shutdown(reason=f"{event.process_name} could not start")]
    return None


def station_nodes(context):
    settings = read_arguments({name: context.launch_configurations[name] for name in describe_arguments()})
    return [
        Node(
            package="sava_ros",
            executable=f"sava_{node.kind}",
            name=node.name,
            namespace=node.namespace,
            # With its type given, a path that looks like a number or a list stays text.
            parameters=[{key: ParameterValue(value, value_type=type(value)) for key, value in node.parameters.items()}],
            remappings=list(node.remappings.items()),
            additional_env=ros_environment(settings.network),
            output="screen",
            on_exit=stop_if_misconfigured,
        )
        for node in plan_nodes(settings)
    ]


def generate_launch_description():
    arguments = [
        DeclareLaunchArgument(name, default_value="", description=text) for name, text in describe_arguments().items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=station_nodes)])
