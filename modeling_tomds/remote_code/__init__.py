"""The one Python file that lets a saved folder run where this package is not installed."""
