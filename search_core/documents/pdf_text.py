"""The text layer of a PDF page, as spans."""

import ctypes
import math
import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

from search_core.documents.cells import is_figure
from search_core.documents.layout.spans import Span
from search_core.documents.wrapping import WRAP_HYPHEN

# PDFium replaces a hyphen and the line break after it with one mark.
_LINE = re.compile(f"[^\r\n{WRAP_HYPHEN}]+{WRAP_HYPHEN}?")
_WORD = re.compile(r"\S+")
_DOT_LEADER = re.compile(r"\. ?\. ?\. ?\.[. ]*")
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi|-medi|cmbx", re.IGNORECASE)
_LONGEST_BOLD_LINE = 160
_FOUR_FLOATS = struct.Struct("4f")

_Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""


@dataclass(slots=True)
class _Word:
    text: str
    start: int
    left: float
    right: float
    top: float
    bottom: float


class TextLayer:
    """PDFium gives a place for each character. Asking only at the two ends of a word is five times faster."""

    def __init__(self, text_page: Any) -> None:
        import pypdfium2.raw as pdfium

        self._pdfium, self._page = pdfium, text_page.raw
        self._rectangle = pdfium.FS_RECTF()
        self._to_rectangle = ctypes.byref(self._rectangle)
        # Checking the types of the arguments, and letting other threads run, would take longer than the call.
        unchecked = ctypes.cast(pdfium.FPDFText_GetLooseCharBox, ctypes.PYFUNCTYPE(ctypes.c_int))
        self._get_box = partial(unchecked, ctypes.byref(self._page.contents))
        self._font_name = ctypes.create_string_buffer(128)
        text: str = text_page.get_text_range()
        if len(text) != (count := text_page.count_chars()):
            # Some characters were left out or paired, and an index into the text must be one into the page.
            text = "".join(
                chr(min(pdfium.FPDFText_GetUnicode(self._page, at), 0x10FFFF)) for at in range(count)
            )
        self.text = _DOT_LEADER.sub(lambda dots: " " * len(dots[0]), text.replace("\x02", WRAP_HYPHEN))

    def spans_by_direction(self) -> list[list[Span]]:
        """Text that is set sideways, such as a wide table or a stamp, is turned upright and kept apart."""
        by_turns: dict[int, list[Span]] = defaultdict(list)
        for line in _LINE.finditer(self.text):
            if found := list(_WORD.finditer(self.text, *line.span())):
                angle = self._pdfium.FPDFText_GetCharAngle(self._page, found[0].start())
                turns = round(angle / (math.pi / 2)) % 4
                by_turns[turns] += map(self._span, _split_at_gaps(self._words(found, turns)))
        return sorted(by_turns.values(), key=len, reverse=True)

    def _words(self, found: list[re.Match[str]], turns: int) -> list[_Word]:
        box = partial(self._turned_box, turns) if turns else self._box
        words = []
        for match in found:
            text, start = match[0], match.start()
            left, top, _, bottom = box(start)
            _, _, right, last_bottom = box(start + len(text) - 1)
            if last_bottom < (raised := bottom - 0.25 * (bottom - top)) and text[-1].isdigit():
                # A footnote mark would otherwise lengthen the figure before it.
                mark = next(at for at in range(len(text)) if box(start + at)[3] < raised)
                text = f"{text[:mark]}^{text[mark:]}"
            words.append(_Word(text, start, left, right, top, bottom))
        return words

    def _box(self, at: int) -> _Box:
        self._get_box(at, self._to_rectangle)
        left, top, right, bottom = _FOUR_FLOATS.unpack(self._rectangle)
        return left, -top, right, -bottom

    def _turned_box(self, turns: int, at: int) -> _Box:
        """As a reader of the character sees it."""
        left, top, right, bottom = self._box(at)
        for _ in range(turns):
            left, top, right, bottom = top, -right, bottom, -left
        return left, top, right, bottom

    def _span(self, words: list[_Word]) -> Span:
        texts = [word.text for word in words]
        text, typical = " ".join(texts), words[texts.index(max(texts, key=len))]
        bold = len(text) <= _LONGEST_BOLD_LINE and self._is_bold(words[-1]) and self._is_bold(words[0])
        size = max(typical.bottom - typical.top, 0.1)
        return Span(text, words[0].left, words[-1].right, typical.top, typical.bottom, size, bold)

    def _is_bold(self, word: _Word) -> bool:
        name = self._font_name
        name.value = b""
        self._pdfium.FPDFText_GetFontInfo(self._page, word.start, name, len(name), None)
        return bool(_BOLD_FONT.search(name.value))


def _split_at_gaps(words: list[_Word]) -> Iterator[list[_Word]]:
    gaps = [word.left - previous.right for previous, word in pairwise(words)]
    size = words[len(words) // 2].bottom - words[len(words) // 2].top
    space = _even_space(gaps, words, size)
    start = 0
    for at, gap in enumerate(gaps, 1):
        previous, word = words[at - 1], words[at]
        other_line = (
            gap < -size or word.top > previous.bottom - 0.2 * size or word.bottom < previous.top + 0.2 * size
        )
        if other_line or (gap > 0.4 * size and gap > _widest_space(previous, word, size, space)):
            yield words[start:at]
            start = at
    yield words[start:]


def _even_space(gaps: list[float], words: list[_Word], size: float) -> float:
    """The space of justified or typewritten text, which is wide but the same all along the line."""
    if len(gaps) < 3:
        return 0
    ordered = sorted(gaps)
    usual = ordered[len(gaps) // 2]
    even = 0.3 * size < usual < min(1.1 * ordered[len(gaps) // 5], 2 * size)
    return usual if even and sum(word.text[0].isalpha() for word in words) > len(words) / 2 else 0


def _widest_space(previous: _Word, word: _Word, size: float, even_space: float) -> float:
    if is_figure(previous.text) and is_figure(word.text):
        return max(0.4 * size, 1.3 * even_space)
    return max(0.75 * size, 2.3 * even_space)
