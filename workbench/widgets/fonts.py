"""Fonts for Qt, named so that text does not depend on the system's own substitutes."""

from PySide6.QtGui import QFont, QFontDatabase

from workbench.drawing.fonts import CHINESE_FAMILIES

_FIXED_WIDTH = ("Consolas", "Menlo", "DejaVu Sans Mono", "Liberation Mono", "Courier New")


def fixed_width_font() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setFamilies([*_first_installed(_FIXED_WIDTH), font.family()])
    return with_chinese(font)


def with_chinese(font: QFont) -> QFont:
    """An English Windows would take some characters from a Japanese font, and some from SimSun."""
    font.setFamilies([font.family(), *_first_installed(CHINESE_FAMILIES)])
    return font


def _first_installed(families: tuple[str, ...]) -> list[str]:
    return [name for name in families if QFontDatabase.hasFamily(name)][:1]
