"""Print the driver's state whenever it changes. Usage: python monitor_video.py VIDEO"""

import sys

import cv2

import gaze_dynamics as gd

# A mount says where the road is. This camera stands straight ahead of the driver, at eye level.
monitor = gd.Monitor({"cameras": {"cabin": {"mount": {"azimuth_deg": 0, "elevation_deg": 0}}}})
video = cv2.VideoCapture(sys.argv[1])
shown = None
while (image := video.read()[1]) is not None:
    t = video.get(cv2.CAP_PROP_POS_MSEC) / 1000
    now = monitor.process(image, t)
    line = f"{now.zone.zone.label}, {now.state.attention.label}, {now.readiness.readiness.label}"
    if line != shown:
        print(f"{t:5.1f} s  {line}")
        shown = line
