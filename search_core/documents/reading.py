"""From one file to its passages, whatever its format."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from search_core.documents.chunking import cut_into_passages
from search_core.documents.document import Attachment, Document
from search_core.documents.formats import Format, format_of, unsupported_reason
from search_core.documents.html import read_html
from search_core.documents.limits import check_archive, check_size
from search_core.documents.mail import read_eml, read_msg
from search_core.documents.markdown import read_markdown
from search_core.documents.ocr import Ocr, read_image
from search_core.documents.office import read_with_pandoc
from search_core.documents.pdf import read_pdf
from search_core.documents.plain_text import read_json, read_text
from search_core.documents.slides import read_pptx
from search_core.documents.word import read_docx
from search_core.errors import AgenticSearchError, UnreadableFileError
from search_core.passages import Passage
from search_core.settings.reading import ReadingSettings
from search_core.tables.row_passages import sheet_passages
from search_core.tables.sheets import DELIMITED_SUFFIXES
from search_core.text.decoding import decode_text, encoding_of

TEXT_READERS: dict[Format, Callable[[str], Document]] = {
    "text": read_text,
    "markdown": read_markdown,
    "html": read_html,
    "json": read_json,
}
_FILE_READERS: dict[Format, Callable[[Path], Document]] = {
    "docx": read_docx,
    "pptx": read_pptx,
    "pandoc": read_with_pandoc,
    "eml": read_eml,
    "msg": read_msg,
}
_DEEPEST_ATTACHMENT = 5


def read_passages(path: Path, settings: ReadingSettings) -> list[Passage]:
    """Reads in this process, with no time limit. Raises UnreadableFileError with the reason."""
    return Reader(settings).passages(path)


class Reader:
    def __init__(self, settings: ReadingSettings, on_scanned_page: Callable[[], None] | None = None) -> None:
        self.notes: list[str] = []
        """The parts of a readable file that were not read, or may be misread."""
        self._settings = settings
        self._ocr = Ocr(on_scanned_page) if settings.ocr else None

    def passages(self, path: Path, depth: int = 0) -> list[Passage]:
        if (kind := format_of(path.name)) is None:
            raise UnreadableFileError(unsupported_reason(path.name))
        with as_unreadable():
            check_size(path.stat().st_size, self._settings)
            check_archive(path, self._settings)
            passages = self._rows(path) if kind == "sheets" else self._document_passages(path, kind, depth)
        if not passages:
            unread_scan = kind in ("pdf", "image") and not self._ocr
            raise UnreadableFileError("it holds no text" + ", and ocr is turned off" * unread_scan)
        return passages

    def _rows(self, path: Path) -> list[Passage]:
        if path.suffix.lower() in DELIMITED_SUFFIXES:
            self._noted_encoding(path.read_bytes())
        return sheet_passages(path)

    def _document_passages(self, path: Path, kind: Format, depth: int) -> list[Passage]:
        document = self._document(path, kind)
        self.notes += document.notes
        return cut_into_passages(document, str(path), path.stem) + [
            replace(passage, source=str(path), date=passage.date or document.date)
            for attachment in document.attachments
            for passage in self._attached_passages(attachment, depth + 1)
        ]

    def _document(self, path: Path, kind: Format) -> Document:
        if kind in TEXT_READERS:
            return TEXT_READERS[kind](self._text(path.read_bytes()))
        if kind == "pdf":
            return read_pdf(path.read_bytes(), self._ocr)
        if kind == "image":
            return read_image(path, self._ocr) if self._ocr else Document([])
        return _FILE_READERS[kind](path)

    def _text(self, data: bytes) -> str:
        text = decode_text(data, self._noted_encoding(data)).rstrip("\0")
        if text.count("\0") > max(len(text) / 1000, 1):
            raise UnreadableFileError("it holds binary data, not text")
        return text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")

    def _noted_encoding(self, data: bytes) -> str:
        """A file does not say which code page it is in, so that is a guess, and the user is told."""
        encoding = encoding_of(data)
        if not (data.isascii() or encoding.lower().startswith("utf")):
            self.notes.append(
                f"it is not Unicode, and was read as {encoding}; if its letters look wrong, save it as UTF-8"
            )
        return encoding

    def _attached_passages(self, attachment: Attachment, depth: int) -> list[Passage]:
        place = f"attachment {attachment.name}"
        try:
            if depth > _DEEPEST_ATTACHMENT:
                raise UnreadableFileError(f"it is inside more than {_DEEPEST_ATTACHMENT} messages")
            with as_unreadable(), tempfile.TemporaryDirectory() as folder:
                path = Path(folder, attachment.safe_name)
                path.write_bytes(attachment.data)
                passages = self.passages(path, depth)
        except UnreadableFileError as error:
            self.notes.append(f"{place} was not read: {error}")
            return []
        return [
            replace(passage, place=", ".join(filter(None, (place, passage.place)))) for passage in passages
        ]


@contextmanager
def as_unreadable() -> Iterator[None]:
    """Parsers raise all kinds of error on a damaged file. Each becomes a reason that a user can read."""
    try:
        yield
    except (AgenticSearchError, ImportError):
        raise
    except MemoryError as error:
        raise UnreadableFileError("there was not enough memory to read it") from error
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            raise UnreadableFileError(f"it cannot be opened ({error.strerror})") from error
        detail = " ".join(str(error).split())[:160] or type(error).__name__
        raise UnreadableFileError(
            f"it is damaged, or not of the type that its name says ({detail})"
        ) from None
