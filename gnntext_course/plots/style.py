"""One style, legible with colour blindness: a series differs by marker as well as by colour."""

import warnings
from contextlib import suppress
from functools import lru_cache

import matplotlib.pyplot as plt
from cycler import cycler
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.text import Text

# Okabe and Ito's palette: blue, orange, green, vermilion, purple, sky blue, grey, yellow.
COLORS = ["#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#666666", "#F0E442"]
MARKERS = "os^DvPX*"


def use_style() -> None:
    """Make the book's style Matplotlib's default."""
    plt.rcParams.update(
        {
            "axes.prop_cycle": cycler(color=COLORS),
            "axes.spines.right": False,
            "axes.spines.top": False,
            "axes.titlesize": 11,
            "figure.constrained_layout.use": True,
            "figure.dpi": 110,
            "figure.facecolor": "white",
            "figure.figsize": (6.4, 3.6),
            "image.cmap": "cividis",
            "legend.frameon": False,
        }
    )


def axes(ax: Axes | None, size: tuple[float, float] = (6.4, 3.6)) -> Axes:
    return ax or plt.subplots(figsize=size, layout="constrained")[1]


def literal(text: object) -> str:
    """Keep Matplotlib from reading a user's dollar signs as mathematics."""
    return str(text).replace("$", r"\$")


@lru_cache
def _fonts_with(characters: frozenset[str]) -> list[str]:
    """The installed font that has most of the characters, after a warning if it lacks some."""
    counts = {}
    for path in sorted(font_manager.findSystemFonts(), key=lambda p: ("Regular" not in p, p)):
        with suppress(RuntimeError, OSError):  # a font of pictures
            font = font_manager.get_font(path)
            counts[path] = sum(font.get_char_index(ord(c)) > 0 for c in characters)
            if counts[path] == len(characters):
                break
    best = max(counts, key=counts.__getitem__, default="")
    if counts.get(best, 0) < len(characters):
        remedy = "For Chinese, install Noto Sans CJK (apt install fonts-noto-cjk), and restart."
        warnings.warn(
            f"No font has all of {''.join(sorted(characters)):.20}. {remedy}", stacklevel=4
        )
        warnings.filterwarnings("ignore", "Glyph .* missing from")
    if not counts.get(best):
        return []
    font_manager.fontManager.addfont(best)
    return [font_manager.get_font(best).family_name]


def legible(ax: Axes) -> Axes:
    """Give a second font to the texts whose script the first one lacks."""
    font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    texts = [text for text in ax.findobj(Text) if not text.get_text().isascii()]
    used = {c for text in texts for c in text.get_text() if c.isprintable()}
    if missing := frozenset(c for c in used if not font.get_char_index(ord(c))):
        for text in texts:
            text.set_fontfamily([*text.get_fontfamily(), *_fonts_with(missing)])
    return ax
