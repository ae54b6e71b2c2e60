"""The papers' equations, and decoding."""
