"""From the bytes of a text file to its text."""

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Not Windows-1250, Windows-1257, Thai or Big5: a Western table with a £ or an ñ is often taken for these.
_CODE_PAGES = ("cp1252", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "euc-jp", "euc-kr", "gbk")


def encoding_of(data: bytes) -> str:
    import chardet

    found = chardet.detect(data, include_encodings=_UNICODE + _CODE_PAGES, max_bytes=len(data) + 1)
    return found["encoding"] or "utf-8"


def decode_text(data: bytes, encoding: str | None = None) -> str:
    return data.decode(encoding or encoding_of(data), errors="replace")
