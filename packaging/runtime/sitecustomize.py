"""Python runs this at every start of the package."""

import os
import sys

# The package's own list of fonts. Without one, matplotlib opens every font on the computer.
os.environ["MPLCONFIGDIR"] = f"{sys.prefix}\\matplotlib"

if sys.flags.isolated:
    # Settings meant for another Python or Qt must not reach the processes that Pukeko starts.
    for name in list(os.environ):
        if name.startswith("PYTHON") or (name.startswith("QT_") and name.endswith("PLUGIN_PATH")):
            del os.environ[name]
    os.environ["PYTHONNOUSERSITE"] = "1"
