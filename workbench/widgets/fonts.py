"""Fonts for Qt, named so that text does not depend on the system's own substitutes."""

from PySide6.QtGui import QFont, QFontDatabase, QFontInfo, QFontMetrics, QGuiApplication

from workbench.drawing.fonts import CHINESE_FAMILIES, FIXED_WIDTH_FAMILIES


def text_zoom() -> float:
    """How much larger than the system's the user wants all text."""
    return QGuiApplication.font().pointSizeF() / _system_font().pointSizeF()


def window_font(zoom: float) -> QFont:
    font = _system_font()
    font.setPointSizeF(font.pointSizeF() * zoom)
    return with_chinese(font)


def fixed_width_font() -> QFont:
    """It has no size of its own, and so follows the window's."""
    font, system = QFont(), QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setFamilies([*_first_installed(FIXED_WIDTH_FAMILIES), system.family()])
    return with_chinese(font)


def with_chinese(font: QFont) -> QFont:
    """An English Windows would take some characters from a Japanese font, and some from SimSun."""
    # By its real name: an alias such as Sans Serif would lose to the Chinese font.
    font.setFamilies([QFontInfo(font).family(), *_first_installed(CHINESE_FAMILIES)])
    return font


def line_height(metrics: QFontMetrics) -> int:
    """Of a line that may hold Chinese, whose font is often taller than the window's own."""
    return max(metrics.height(), metrics.size(0, "A国").height())


def _system_font() -> QFont:
    return QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)


def _first_installed(families: tuple[str, ...]) -> list[str]:
    return [name for name in families if QFontDatabase.hasFamily(name)][:1]
