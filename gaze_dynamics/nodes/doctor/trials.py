"""Checks that each run in their own process, since a broken ROS may exit or crash silently."""

import sys


def start_ros() -> str:
    import rclpy

    from gaze_dynamics.msg import TakeoverReadiness
    from gaze_dynamics.nodes.runtime.session import one_process, ros_session

    with ros_session(one_process(""), {}) as session:
        node = session.create_node("doctor_trial")
        node.create_subscription(TakeoverReadiness, "~/unused", lambda _: None, 1)
    return str(rclpy.get_rmw_implementation_identifier())


def convert_image() -> str:
    import numpy as np
    from cv_bridge import CvBridge

    bridge = CvBridge()
    message = bridge.cv2_to_imgmsg(np.zeros((2, 2, 3), np.uint8), "rgb8")
    bridge.imgmsg_to_cv2(message, "bgr8")  # only a change of encoding calls the compiled code
    return f"converts images with NumPy {np.__version__}"


if __name__ == "__main__":
    print(globals()[sys.argv[1]]())
