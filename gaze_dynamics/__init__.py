"""Driver monitoring: where the driver looks, and what they are about to do."""
