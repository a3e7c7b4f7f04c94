"""Objectives: the CEC suites and Python callables, behind one compiled interface."""
