"""A station's services, and how long each may take to answer."""

from std_srvs.srv import SetBool, Trigger

from sava_ros.srv import DescribeContext, EditContext, ReportFailure, ReportSuccess, StartTrial

DRIVER_SERVICES = ("enable", "disable", "reset_drivers", "go_home", "start_teleop")
SERVICES = {
    "start_trial": StartTrial,
    "report_failure": ReportFailure,
    "report_success": ReportSuccess,
    "close_trial": ReportSuccess,
    "stop": Trigger,
    "probe": Trigger,
    "reset_context": Trigger,
    "edit_context": EditContext,
    "describe_context": DescribeContext,
    "sim/knock": SetBool,
    **dict.fromkeys(DRIVER_SERVICES, Trigger),
}
PATIENCE_SECONDS, ORDER_SECONDS = 8.0, 45.0


def patience_for(service: str) -> float:
    return PATIENCE_SECONDS + ORDER_SECONDS * (service in (*DRIVER_SERVICES, "probe"))
