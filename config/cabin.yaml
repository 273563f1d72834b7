# A mid-size car as its driver sees it. Angles are from Front; left and up are positive.
drive_side: left
zones:
  front:            {azimuth_deg: [-14, 14],   elevation_deg: [-7, 10], weight: 4}
  left_windshield:  {azimuth_deg: [16, 26],    elevation_deg: [-6, 12], weight: 0.2}
  right_windshield: {azimuth_deg: [-48, -18],  elevation_deg: [-10, 2]}
  rearview:         {azimuth_deg: [-44, -24],  elevation_deg: [2, 16]}
  left:             {azimuth_deg: [28, 80],    elevation_deg: [-18, 8], weight: 2}  # mirror and window
  right:            {azimuth_deg: [-85, -52],  elevation_deg: [-14, 6], weight: 2}
  left_shoulder:    {azimuth_deg: [85, 170],   elevation_deg: [-25, 20]}
  right_shoulder:   {azimuth_deg: [-170, -90], elevation_deg: [-25, 20]}
  speedometer:      {azimuth_deg: [-12, 12],   elevation_deg: [-30, -13]}
  center_stack:     {azimuth_deg: [-44, -20],  elevation_deg: [-40, -14]}
  lap:              {azimuth_deg: [-25, 25],   elevation_deg: [-85, -36]}
