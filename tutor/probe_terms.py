"""The words in which a probe is declared.

They stand apart from `probe_api`, so that a face can read the manifest without the plugin API.
"""

from typing import Literal

ProbeNeeds = Literal["nothing", "features", "model", "splits"]
"""From the least to the most."""
Unit = Literal["", "count", "fraction", "percent"]
