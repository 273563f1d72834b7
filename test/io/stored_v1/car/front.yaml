format_version: 1
confirmed: true
head: {azimuth_deg: -0.148, elevation_deg: -0.002}
gaze: {azimuth_deg: -0.083, elevation_deg: 0.113}
frame: cabin
mounts:
  cabin: {azimuth_deg: -15.3, elevation_deg: -20.1, roll_deg: 5.0}
