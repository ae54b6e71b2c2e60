"""Model presets, training recipes and Accelerate configs."""
