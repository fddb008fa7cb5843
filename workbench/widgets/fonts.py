"""Fonts for Qt, named so that text does not depend on the system's own substitutes."""

from PySide6.QtGui import QFont, QFontDatabase, QFontInfo

from workbench.drawing.fonts import CHINESE_FAMILIES
from workbench.workspace.preferences import preference

ZOOMS = ("80", "90", "100", "110", "125", "150", "175", "200")  # percentages
_FIXED_WIDTH = ("Consolas", "Menlo", "DejaVu Sans Mono", "Liberation Mono", "Courier New")


def text_zoom() -> float:
    """How much larger than the system's the user wants all text."""
    chosen = preference("zoom", "")
    return int(chosen) / 100 if chosen in ZOOMS else 1


def zoomed(font: QFont) -> QFont:
    font.setPointSizeF(font.pointSizeF() * text_zoom())
    return font


def fixed_width_font() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setFamilies([*_first_installed(_FIXED_WIDTH), font.family()])
    return with_chinese(zoomed(font))


def with_chinese(font: QFont) -> QFont:
    """An English Windows would take some characters from a Japanese font, and some from SimSun."""
    # By its real name: an alias such as Sans Serif would lose to the Chinese font.
    font.setFamilies([QFontInfo(font).family(), *_first_installed(CHINESE_FAMILIES)])
    return font


def _first_installed(families: tuple[str, ...]) -> list[str]:
    return [name for name in families if QFontDatabase.hasFamily(name)][:1]
