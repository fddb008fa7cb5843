import os
import sys

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":  # where Qt finds no fonts by itself when it is off the screen
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%WINDIR%\Fonts"))
# The figures and messages that tests expect are in English, whatever the system's language.
os.environ["PUKEKO_LANGUAGE"] = "en"
os.environ["PUKEKO_DEBUG"] = "1"  # an unforeseen error must not pass for a clear message
os.environ["PUKEKO_PREPARE"] = "never"  # no test leaves a builder running

settings.register_profile(
    "quick",
    max_examples=25,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def _application(qapp):
    """First, since a PDF report would otherwise start a Qt application that has no widgets."""
