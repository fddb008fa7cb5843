"""One look on every system, light or dark as the system is unless the user chooses."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QTableView

from algorithms.core.messages import N_
from workbench.drawing.palette import DARK, LIGHT, WRONG, Theme
from workbench.widgets.fonts import window_font
from workbench.workspace.preferences import preference

THEMES = {"": N_("As the system"), "light": N_("Light"), "dark": N_("Dark")}
ZOOMS = ("80", "90", "100", "110", "125", "150", "175", "200")  # of text, in per cent
USUAL_ZOOM = "100"

_SCHEMES = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
_PRIMARY = "#1565b0"


def chosen_zoom() -> str:
    zoom = preference("zoom", "")
    return zoom if zoom in ZOOMS else USUAL_ZOOM


def use_theme(choice: str) -> None:
    """With text of the chosen size."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    hints = application.styleHints()
    hints.setColorScheme(_SCHEMES.get(choice, Qt.ColorScheme.Unknown))
    dark = _SCHEMES.get(choice, hints.colorScheme()) == Qt.ColorScheme.Dark
    theme = DARK if dark else LIGHT
    font = window_font(int(chosen_zoom()) / 100)
    if application.styleSheet() != (sheet := _style_sheet(theme, font.pointSizeF())):
        growth = font.pointSizeF() / application.font().pointSizeF()
        if not application.styleSheet():
            application.setStyle("Fusion")
        application.setFont(font)
        application.setPalette(_palette(theme))
        application.setStyleSheet(sheet)
        _scale_rows(growth)


def _scale_rows(growth: float) -> None:
    """Rows of a set height are the one thing that Qt does not fit to a new font."""
    for widget in QApplication.allWidgets():
        if isinstance(widget, QTableView):
            rows = widget.verticalHeader()
            rows.setDefaultSectionSize(round(rows.defaultSectionSize() * growth))


def _palette(theme: Theme) -> QPalette:
    role, window = QPalette.ColorRole, theme.tint(theme.ink, 0.09 if theme.is_dark else 0.045)
    palette = QPalette(
        QColor(theme.tint(theme.ink, 0.14 if theme.is_dark else 0.02)), QColor(window)
    )
    texts = (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)
    colours = {
        **dict.fromkeys(texts, theme.ink),
        **dict.fromkeys((role.Base, role.ToolTipBase), theme.paper),
        **dict.fromkeys((role.Highlight, role.Accent), _PRIMARY),
        role.AlternateBase: window,
        role.PlaceholderText: theme.muted,
        role.HighlightedText: "#ffffff",
        role.Link: theme.accent,
    }
    for each, colour in colours.items():
        palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.tint(theme.ink, 0.4)))
    return palette


def _style_sheet(theme: Theme, points: float) -> str:
    ink, accent, edge = theme.ink, theme.accent, theme.tint(theme.ink, 0.18)
    good, caution = ("#6fcf97", "#f2b661") if theme.is_dark else ("#1b7a43", "#9a5200")
    # Fusion draws its outlines darker than the window, which hides them in the dark.
    outlines = f"""
        QCheckBox::indicator:unchecked, QTableView::indicator:unchecked,
        QListView::indicator:unchecked, QRadioButton::indicator:unchecked {{
            border: 1px solid {theme.tint(ink, 0.5)}; width: 12px; height: 12px
        }}
        QRadioButton::indicator:unchecked {{ border-radius: 6px }}
    """
    return (
        (outlines if theme.is_dark else "")
        + f"""
        QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0 }}
        QLabel[role="muted"] {{ color: {theme.muted} }}
        QLabel[role="heading"] {{ font-weight: 600 }}
        QLabel[role="title"] {{ font-size: {1.9 * points:.1f}pt; font-weight: 600 }}
        QLabel[role="figure"] {{ font-size: {1.7 * points:.1f}pt; font-weight: 600 }}
        QLabel[role="lead"] {{ font-size: {1.15 * points:.1f}pt }}
        QLabel[role="small"] {{ font-size: {0.92 * points:.1f}pt; color: {theme.muted} }}
        QLabel[role="good"] {{ color: {good}; font-weight: 600 }}
        QLabel[role="caution"] {{ color: {caution} }}
        QFrame#card {{ background: {theme.paper}; border: 1px solid {edge}; border-radius: 6px }}
        QFrame#card QScrollArea, QFrame#card QScrollArea > QWidget > .QWidget {{
            background: transparent
        }}
        QFrame#card QLineEdit {{ border: 1px solid {edge}; border-radius: 3px; padding: 2px }}
        QFrame#card QLineEdit:focus {{ border-color: {accent} }}
        QFrame#card QAbstractSpinBox QLineEdit, QFrame#card QComboBox QLineEdit {{
            border: 0; padding: 0
        }}
        TwoLineList {{ border: 1px solid {edge}; border-radius: 6px; padding: 3px }}
        TwoLineList::item {{ border-radius: 4px }}
        TwoLineList::item:hover {{ background: {theme.grid} }}
        TwoLineList::item:selected {{ background: {_PRIMARY} }}
        QSplitter::handle {{ background: transparent }}
        QSplitter::handle:pressed {{ background: {edge} }}
        QScrollBar {{ background: transparent }}
        QScrollBar:vertical {{ width: 12px }}
        QScrollBar:horizontal {{ height: 12px }}
        QScrollBar::handle {{
            background: {theme.rule}; border-radius: 4px; margin: 2px
        }}
        QScrollBar::handle:vertical {{ min-height: 28px }}
        QScrollBar::handle:horizontal {{ min-width: 28px }}
        QScrollBar::handle:hover {{ background: {theme.tint(ink, 0.5)} }}
        QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0 }}
        QScrollBar::add-page, QScrollBar::sub-page {{ background: none }}
        QFrame#figure {{ background: {theme.tint(ink, 0.05)}; border-radius: 6px }}
        QFrame#tab-row {{ border: 0; border-bottom: 1px solid {edge} }}
        QPushButton[role="tab"] {{
            border: 0; border-bottom: 2px solid transparent; padding: 7px 9px 5px 9px
        }}
        QPushButton[role="tab"]:hover, QPushButton[role="tab"]:focus {{ background: {theme.grid} }}
        QPushButton[role="tab"]:checked {{ color: {accent}; border-color: {accent} }}
        QPushButton[role="offer"] {{
            color: {accent}; border: 1px solid {theme.tint(accent, 0.45)}; border-radius: 4px;
            padding: 3px 10px
        }}
        QPushButton[role="offer"]:hover, QPushButton[role="offer"]:focus {{
            background: {theme.tint(accent, 0.13)}
        }}
        QPushButton[role="primary"] {{
            background: {_PRIMARY}; color: white; font-weight: 600;
            border: 1px solid {_PRIMARY}; border-radius: 3px; padding: 4px 22px
        }}
        QPushButton[role="primary"]:hover {{ background: #1c78cd }}
        QPushButton[role="primary"]:focus {{ border-color: {ink} }}
        QPushButton[role="primary"]:disabled {{
            background: {theme.rule}; border-color: {theme.rule}
        }}
        QPushButton[role="page"] {{
            border: 1px solid {edge}; border-radius: 9px; padding: 2px 9px
        }}
        QPushButton[role="page"]:hover, QPushButton[role="page"]:focus {{ border-color: {accent} }}
        QPushButton[role="page"]:checked {{
            background: {theme.tint(accent, 0.2)}; border-color: {accent}
        }}
        QFrame#notice {{
            background: {theme.tint(accent, 0.13)};
            border: 1px solid {theme.tint(accent, 0.45)}; border-radius: 4px
        }}
        QFrame#notice[fault="true"] {{
            background: {theme.tint(WRONG, 0.13)}; border-color: {theme.tint(WRONG, 0.55)}
        }}
        QTabWidget#tabs::pane {{ border: 0; border-top: 1px solid {theme.tint(ink, 0.2)} }}
        QTabWidget#tabs > QTabBar::tab {{
            padding: 6px 8px; border: 0; border-bottom: 2px solid transparent
        }}
        QTabWidget#tabs > QTabBar::tab:hover {{ background: {theme.grid} }}
        QTabWidget#tabs > QTabBar::tab:selected {{ color: {accent}; border-color: {accent} }}
    """
    )
