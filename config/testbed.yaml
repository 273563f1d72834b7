# The sensors, placed as in the testbed of Martin et al. (2018). Copy this file for your car.
drive_side: left

cameras:
  mirror:
    # source: /dev/video0  # without a source, your own driver publishes the topic
    topic: mirror/image_raw
    # A mount confirms Front, so give only angles that you have measured. These are examples.
    # mount: {azimuth_deg: -35, elevation_deg: 10}
  a_pillar:
    # source: /dev/video2
    topic: a_pillar/image_raw
    # mount: {azimuth_deg: 30, elevation_deg: 0}

# Remove the block of a sensor that the car lacks, and its node does not start.
road_camera:
  # source: /dev/video4
  topic: road/image_raw
lidar:
  topic: points
# can: {dbc: car.dbc, vehicle: rav4, topic: from_can_bus}
# eye_camera: {source: /dev/video6}  # head-worn; tells reading from watching

# Keeps Front from one drive to the next.
# calibration: front.yaml
