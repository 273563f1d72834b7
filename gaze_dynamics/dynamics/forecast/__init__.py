"""The stage that forecasts lane changes, and the fitting of its model."""
