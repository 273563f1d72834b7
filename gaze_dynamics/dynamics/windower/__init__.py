"""The stage that turns zones into glances and measures of the last few seconds."""
