# Two cabin cameras, placed as in the testbed of Martin et al. (2018). Copy this file for your car.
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

# Keeps Front from one drive to the next.
# calibration: front.yaml
