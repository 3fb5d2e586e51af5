"""Words as they are compared in searching and checking.

The index stores these terms, so a change to them needs a new `FORMAT_VERSION` in its store.
"""

import re
import threading
import unicodedata
from collections.abc import Callable, Iterator
from itertools import chain
from typing import TypeVar

import Stemmer

_ENGLISH_STOP_WORDS = frozenset(
    """
    a about also am an and any are as at be been being both but by can could did do does doing each for from
    had has have having he her here him his how i if in into is it its me my no nor not of on onto or our s
    shall she should so some such t than that the their them then there these they this those to too upon
    very was we were what when where whether which while who whom whose why will with would you your
    """.split()  # noqa: SIM905
)
# German, Spanish and French, without the words that carry meaning in English ("die", "war", "son").
_OTHER_STOP_WORDS = frozenset(
    """
    aber als auch auf aus bei das dass dem den der des durch ein eine einem einen einer eines er es fur gibt
    haben hatte im ist mit nach nicht oder sich sie sind uber um und vom von wann waren warum welche welchem
    welchen welcher welches wer werden wie wird wo wurde wurden zu zum zur
    al como con cual cuales cuando cuantas cuantos de del donde el en esta este fue fueron la las lo los para
    por que quien se su sus un una y
    au aux avec ce cette dans du est et il le les ou pour quel quelle qui sont sur une
    """.split()  # noqa: SIM905
)
_STOP_WORDS = _ENGLISH_STOP_WORDS | _OTHER_STOP_WORDS
_ACRONYMS_LIKE_STOP_WORDS = frozenset({"IT", "WHO"})

# Thai, Lao, Burmese, Khmer, kana, Han and Hangul: no spaces, or none between a word and its particles.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af"
# `\w` leaves out the vowel signs of Indic scripts.
_RUN = rf"(?:[^\W_{_UNSPACED}]+|[\u0900-\u0963\u0970-\u0dff])++"
_TOKEN = re.compile(rf"[{_UNSPACED}]+|{_RUN}(?:(?:[-_/]|[.,](?=\d)(?<=\d.)){_RUN})*")
_UNSPACED_START = re.compile(f"[{_UNSPACED}]")
_ACCENTS_AND_SOFT_BREAKS = re.compile("[\u0300-\u036f\u00ad\u200b]")
_HYPHENS = re.compile("[\u2010-\u2012]")
_JOINER = re.compile(r"[-_/]")
_DIGIT = re.compile(r"\d")
_LETTERS_OR_NUMBER = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)*")
_LETTERS_IN_A_START = 5
_WORDS_REMEMBERED = 1 << 17
_LONGEST_WORD_REMEMBERED = 24

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()

Value = TypeVar("Value")


class _ByWord(dict[str, tuple[Value, ...]]):
    """Remembers what the tokens between two spaces give. Looking it up is far faster than tokenising."""

    def __init__(self, of_token: Callable[[str], tuple[Value, ...]]) -> None:
        self._of_token = of_token

    def of_text(self, text: str) -> Iterator[Value]:
        return chain.from_iterable(map(self.__getitem__, text.split()))

    def __missing__(self, word: str) -> tuple[Value, ...]:
        values = tuple(chain.from_iterable(map(self._of_token, tokens(word))))
        if len(self) >= _WORDS_REMEMBERED:
            self.clear()
        if len(word) <= _LONGEST_WORD_REMEMBERED:
            self[word] = values
        return values


def content_terms(text: str) -> list[str]:
    """The stemmed words of `text` in order, without stop words.

    Figures and identifiers (1,200.50 or ABC-9087) stay whole. Chinese becomes pairs of characters.
    """
    return list(_WHOLE_TERMS.of_text(text))


def search_terms(text: str) -> list[str]:
    """Like `content_terms`, but an identifier is joined up and followed by its parts: fy2022, fy, 2022."""
    return list(_SEARCHABLE_TERMS.of_text(text))


def word_starts(text: str) -> list[str]:
    """Further terms for a text that is not English: the first letters of its words, with a full stop.

    They match across endings and compounds in any language, with no need to know which it is.
    """
    if sum(_FOREIGNNESS.of_text(text)) <= 0:
        return []
    words = filter(_is_spaced_word, map(str.casefold, tokens(text)))
    long = (word for word in words if len(word) >= _LETTERS_IN_A_START and word not in _STOP_WORDS)
    return [word[:_LETTERS_IN_A_START] + "." for word in long]


def tokens(text: str) -> list[str]:
    """The words of `text` as written, but without accents or ligatures."""
    if not text.isascii():
        bare = _ACCENTS_AND_SOFT_BREAKS.sub("", unicodedata.normalize("NFKD", text))
        text = _HYPHENS.sub("-", unicodedata.normalize("NFC", bare))
    return _TOKEN.findall(text)


def stem(word: str) -> str:
    """Of one word in lower case."""
    with _stemmer_lock:
        return str(_stemmer.stemWord(word))


def _is_spaced_word(token: str) -> bool:
    return token.isalpha() and not _UNSPACED_START.match(token)


def _foreignness(token: str) -> tuple[int, ...]:
    """One foreign word outweighs two English stop words."""
    word = token.casefold()
    if _is_spaced_word(word) and (word in _OTHER_STOP_WORDS or not word.isascii()):
        return (2,)
    return (-1,) if word in _ENGLISH_STOP_WORDS else ()


def _whole_terms(token: str) -> tuple[str, ...]:
    if _UNSPACED_START.match(token):
        return tuple(token[start : start + 2] for start in range(max(len(token) - 1, 1)))
    folded = token.casefold()
    if _DIGIT.search(token) or token in _ACRONYMS_LIKE_STOP_WORDS:
        return (folded,)
    return tuple(stem(word) for word in _JOINER.split(folded) if word not in _STOP_WORDS)


def _searchable_terms(token: str) -> tuple[str, ...]:
    parts = _LETTERS_OR_NUMBER.findall(token) if _DIGIT.search(token) else []
    if len(parts) < 2:
        return _whole_terms(token)
    return (_JOINER.sub("", token.casefold()), *(term for part in parts for term in _whole_terms(part)))


_WHOLE_TERMS = _ByWord(_whole_terms)
_SEARCHABLE_TERMS = _ByWord(_searchable_terms)
_FOREIGNNESS = _ByWord(_foreignness)
