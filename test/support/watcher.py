"""A plain rclpy program: it prints the name of each given topic or service that it hears from."""

import sys

import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs.msg import CameraInfo, Image

from gaze_dynamics import msg
from gaze_dynamics.srv import CanTakeOver

TYPES = {
    "image_raw": Image,
    "camera_info": CameraInfo,
    "diagnostics": DiagnosticArray,
    "face": msg.Face,
    "gaze_zone": msg.GazeZone,
    "state": msg.DriverState,
    "takeover_readiness": msg.TakeoverReadiness,
}


def watch(node, name):
    def tell(_):
        print(name, flush=True)

    if kind := TYPES.get(name.rpartition("/")[2]):
        node.create_subscription(kind, name, tell, 2, raw=True)
    else:
        client = node.create_client(CanTakeOver, name)
        ask = CanTakeOver.Request()
        node.create_timer(0.5, lambda: client.call_async(ask).add_done_callback(tell))


if __name__ == "__main__":
    rclpy.init(args=[])
    watcher = rclpy.create_node("watcher", start_parameter_services=False)
    for name in sys.argv[1:]:
        watch(watcher, name)
    rclpy.spin(watcher)
