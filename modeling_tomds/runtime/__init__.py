"""Running networks fast: int8, devices and small encoders."""
