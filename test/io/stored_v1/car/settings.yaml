drive_side: left
cameras:
  cabin:
    mount: {azimuth_deg: -15.3, elevation_deg: -20.1, roll_deg: 5.0}
calibration: front.yaml
layout: cabin.yaml
zone_model: zones.safetensors
