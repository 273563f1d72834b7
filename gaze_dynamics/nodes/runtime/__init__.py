"""What every node needs: a ROS context, an executor, parameters and diagnostics."""
