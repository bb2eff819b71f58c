"""The general probes, which the commands, the lab and the kinds of question rely on.

They register as a plugin's do, but are given the engine's own `Run` and `ArmRun`. The manifest
imports every module here, so import SciPy and scikit-learn only inside a function.
"""
