# Gaze over the window that ends at the stamp. Arrays are indexed by GazeZone's ZONE_ constants.

std_msgs/Header header    # stamp: capture time of the newest sample in the window
float64 window            # s, the window's length
float64 coverage          # 0 to 1, share of the window since the input began; gaps count as unknown
float32[14] accumulation  # 0 to 1, share of the covered time spent in each zone
float32[14] frequency     # 1/s, glances that began inside the window
float32[14] duration      # s, the longest glance inside the window
float32[56] recent        # 0 to 1, exponential shares: a row of zones each for 0.5, 1.5, 4 and 15 s
float32[14] since_seen    # s since the last glance there ended; 0 during it, NaN before the first
float64 road_azimuth      # rad, GazeZone's azimuth if the newest sample is through the windshield, else NaN
