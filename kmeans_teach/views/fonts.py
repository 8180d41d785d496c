"""Finding a font for users' text, which may be in any script."""

import warnings
from functools import cache

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text


def make_legible(texts: list[Text]) -> None:
    """Add an installed font to each text that needs one. Without one, say so once."""
    illegible = []
    for text in texts:
        default = font_manager.get_font(font_manager.findfont(text.get_fontproperties()))
        missing = frozenset(
            letter
            for letter in text.get_text()
            if not letter.isspace() and not default.get_char_index(ord(letter))
        )
        if not missing:
            continue
        family = _family_with(missing)
        if family:
            text.set_fontfamily([*text.get_fontfamily(), family])
        else:
            illegible.append(text.get_text())
            text.set_text(text.get_text().translate({ord(letter): "?" for letter in missing}))
    if illegible:
        warnings.warn(
            f"No installed font can draw {list(dict.fromkeys(illegible))}, so the picture shows "
            "'?' instead. Install a font that can, such as Noto Sans CJK, and restart the kernel.",
            stacklevel=3,
        )


@cache
def _family_with(letters: frozenset[str]) -> str | None:
    # matplotlib's own list leaves out fonts that were installed after it was made.
    for path in sorted(font_manager.findSystemFonts(), key=_plainest_first):
        try:
            font = FT2Font(path)
        except (OSError, RuntimeError):
            continue
        draws_boxes = "lastresort" in font.family_name.casefold().replace(" ", "")
        has_letters = all(font.get_char_index(ord(letter)) for letter in letters)
        if has_letters and font.scalable and not draws_boxes:
            mpl.font_manager.fontManager.addfont(path)
            return font.family_name
    return None


def _plainest_first(path: str) -> tuple[bool, bool, str]:
    return "regular" not in path.casefold(), "sans" not in path.casefold(), path
