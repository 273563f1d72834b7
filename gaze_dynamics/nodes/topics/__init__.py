"""Publishers and subscriptions for records."""
