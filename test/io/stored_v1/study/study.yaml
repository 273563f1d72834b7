defaults:
  annotations: labels.csv
  settings: {cameras: {cabin: {mount: {azimuth_deg: 0, elevation_deg: 0}}}}
recordings:
  - {inputs: drive.csv, driver: first}
