"""One colour-blind-safe palette, so that a class has the same colour everywhere."""

from dataclasses import dataclass
from functools import cache

# After Okabe and Ito, ordered so that the first few differ most, and legible on light and dark.
_HUES = ("#2b7bc0", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#7a62c9", "#c2bb2e")
MISSING = "#949aa3"
WRONG = "#d55e00"


def rgb(shade: str) -> list[float]:
    """Red, green and blue from 0 to 1, for a colour given as #rrggbb."""
    return [part / 255 for part in bytes.fromhex(shade[1:])]


@cache
def blend(base: str, over: str, share: float) -> str:
    """`base` with `share` of `over` mixed in; both are #rrggbb."""
    pairs = zip(bytes.fromhex(base[1:]), bytes.fromhex(over[1:]), strict=True)
    return "#" + bytes(round(under + (top - under) * share) for under, top in pairs).hex()


# Past eight classes the hues return darker, then lighter.
COLOURS = (
    *_HUES,
    *(blend(hue, "#000000", 0.38) for hue in _HUES),
    *(blend(hue, "#ffffff", 0.5) for hue in _HUES),
)


def colour(code: int) -> str:
    """The colour of a class or a cluster, as #rrggbb; grey for -1, which is missing or noise."""
    return MISSING if code < 0 else COLOURS[code % len(COLOURS)]


@dataclass(frozen=True)
class Theme:
    paper: str  # the background, as #rrggbb
    ink: str  # the text

    @property
    def is_dark(self) -> bool:
        return sum(rgb(self.paper)) < sum(rgb(self.ink))

    @property
    def muted(self) -> str:
        return self.tint(self.ink, 0.68)

    @property
    def rule(self) -> str:
        return self.tint(self.ink, 0.28)

    @property
    def grid(self) -> str:
        return self.tint(self.ink, 0.09)

    @property
    def accent(self) -> str:
        return "#6cb4f0" if self.is_dark else "#1565b0"

    def tint(self, shade: str, share: float) -> str:
        return blend(self.paper, shade, share)

    def pen(self, code: int | None) -> str:
        """A layer's colour: an index into the palette, or None for the colour of text."""
        return self.tint(self.ink, 0.75) if code is None else colour(code)


LIGHT = Theme("#ffffff", "#1f2329")
DARK = Theme("#1e2126", "#e6e8eb")
