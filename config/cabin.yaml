# A mid-size car as its driver sees it. Angles are from Front; left and up are positive.
drive_side: left
zones:
  front:            {azimuth_deg: [-14, 14],   elevation_deg: [-7, 10], weight: 3}
  left_windshield:  {azimuth_deg: [16, 26],    elevation_deg: [-6, 12], weight: 0.2}
  right_windshield: {azimuth_deg: [-46, -18],  elevation_deg: [-10, -1]}
  rearview:         {azimuth_deg: [-44, -24],  elevation_deg: [-1, 14]}
  left:             {azimuth_deg: [28, 80],    elevation_deg: [-18, 8], weight: 2}  # mirror and window
  right:            {azimuth_deg: [-85, -49],  elevation_deg: [-18, 6], weight: 2}
  left_shoulder:    {azimuth_deg: [85, 170],   elevation_deg: [-25, 20]}
  right_shoulder:   {azimuth_deg: [-170, -90], elevation_deg: [-25, 20]}
  speedometer:      {azimuth_deg: [-12, 12],   elevation_deg: [-32, -12]}
  center_stack:     {azimuth_deg: [-44, -20],  elevation_deg: [-42, -12]}
  lap:              {azimuth_deg: [-25, 25],   elevation_deg: [-85, -36]}
