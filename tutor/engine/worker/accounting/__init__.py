"""The computed account of a comparison: what was observed, and no more than that.

The manifest imports these modules, so import SciPy and scikit-learn only inside a function.
"""
