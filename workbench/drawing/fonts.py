"""Fonts for matplotlib that can draw Chinese, on Windows, macOS and Linux."""

import sys
import warnings
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

FONT_SIZE = 12.0
SMALL_FONT_SIZE = 11.0

FIXED_WIDTH_FAMILIES = ("Consolas", "Menlo", "DejaVu Sans Mono", "Liberation Mono", "Courier New")
LATIN_FAMILIES = ("Segoe UI", "Helvetica Neue", "Noto Sans")
CHINESE_FAMILIES = (
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "Noto Sans CJK SC",
    "Noto Sans SC",
    "Source Han Sans SC",
    "Microsoft JhengHei",
    "SimHei",
    "Heiti TC",
    "Arial Unicode MS",
    "Noto Sans CJK JP",  # the only face of Noto's collection that older matplotlibs list
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
    "SimSun",
)
# The files of those families, as Windows names them.
_FILES = {"segoeui", "segoeuib", "msyh", "msyhbd", "msjh", "simhei", "simsun", "wqy-microhei"}


@cache
def configure_matplotlib() -> None:
    """Settle matplotlib's settings once, whatever the user's matplotlibrc says."""
    import matplotlib as mpl
    from matplotlib.font_manager import fontManager

    if sys.platform == "win32":
        _add_system_fonts()
    installed = {font.name for font in fontManager.ttflist}
    latin, chinese = (
        [name for name in names if name in installed]
        for names in (LATIN_FAMILIES, CHINESE_FAMILIES)
    )
    mpl.rcdefaults()
    mpl.rcParams["font.family"] = [*latin[:1], "DejaVu Sans", *chinese[:2]]
    mpl.rcParams["font.size"] = FONT_SIZE
    mpl.rcParams["text.parse_math"] = False
    mpl.rcParams["text.hinting"] = "no_hinting"  # a fifth of the time that a picture takes
    mpl.rcParams["svg.hashsalt"] = "pukeko"
    mpl.rcParams["agg.path.chunksize"] = 2000
    # A letter that no font has is drawn as a box, which says as much.
    warnings.filterwarnings("ignore", message="Glyph .* missing from")


def _add_system_fonts() -> None:
    """The Windows packages list only matplotlib's own fonts, so that no launch waits for a scan."""
    from matplotlib.font_manager import findSystemFonts, fontManager

    listed = {font.fname for font in fontManager.ttflist}
    for file in sorted(set(findSystemFonts()) - listed):
        if Path(file).stem.lower() in _FILES:
            with suppress(OSError, RuntimeError):  # deleted or damaged
                fontManager.addfont(file)


def families_for(text: str) -> list[str]:
    """matplotlib looks up every family for every text, so ASCII is given only the first."""
    import matplotlib as mpl

    families: list[str] = mpl.rcParams["font.family"]
    return families[:1] if text.isascii() else families


@cache
def _renderer() -> Any:
    from matplotlib.backends.backend_agg import RendererAgg

    configure_matplotlib()
    return RendererAgg(1, 1, 72)  # type: ignore[no-untyped-call]


@lru_cache(maxsize=8192)
def text_width(text: str, size: float = SMALL_FONT_SIZE, bold: bool = False) -> float:
    from matplotlib.font_manager import FontProperties

    renderer = _renderer()  # first, as it chooses the fonts
    font = FontProperties(family=families_for(text), size=size, weight="bold" if bold else "normal")
    return float(renderer.get_text_width_height_descent(text, font, False)[0])
