"""Where Pukeko keeps what belongs to this computer's user."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home_folder() -> Path:
    chosen = os.environ.get("PUKEKO_HOME")
    return Path(chosen) if chosen else user_data_path("pukeko", appauthor=False)
