"""Compile settings, SIMD lanes, elementary functions and random streams."""
