drive_side: left
zones:
  front:
    azimuth_deg: [-14.0, 14.0]
    elevation_deg: [-7.0, 10.0]
    weight: 3.0
  left_windshield:
    azimuth_deg: [16.0, 26.0]
    elevation_deg: [-6.0, 12.0]
    weight: 0.2
  right_windshield:
    azimuth_deg: [-46.0, -18.0]
    elevation_deg: [-10.0, -1.0]
    weight: 1.0
  rearview:
    azimuth_deg: [-44.0, -24.0]
    elevation_deg: [-1.0, 14.0]
    weight: 1.0
  left:
    azimuth_deg: [28.0, 80.0]
    elevation_deg: [-23.9, 8.0]
    weight: 2.0
  right:
    azimuth_deg: [-85.0, -49.0]
    elevation_deg: [-18.0, 6.0]
    weight: 2.0
  left_shoulder:
    azimuth_deg: [85.0, 170.0]
    elevation_deg: [-25.0, 20.0]
    weight: 1.0
  right_shoulder:
    azimuth_deg: [-170.0, -90.0]
    elevation_deg: [-25.0, 20.0]
    weight: 1.0
  speedometer:
    azimuth_deg: [-12.7, 12.0]
    elevation_deg: [-30.4, -10.4]
    weight: 1.0
  center_stack:
    azimuth_deg: [-44.0, -20.0]
    elevation_deg: [-42.0, -12.0]
    weight: 1.0
  lap:
    azimuth_deg: [-25.0, 25.0]
    elevation_deg: [-85.0, -36.0]
    weight: 1.0
