"""Bytes to text."""

import io
from itertools import islice

from algorithms.core.messages import Message, PukekoError
from algorithms.data import notes

UTF_8 = ("utf-8", "utf-8-sig")
USUAL_ENCODINGS = (*UTF_8, "utf-16", "gb18030")
ENCODINGS = (*USUAL_ENCODINGS, "big5hkscs", "cp932", "cp1252")

_JUDGED_LINES = 2_000
_AS_BLANKS = bytes.maketrans(b",;", b"  ")  # neither is ever half of a character


def decode(content: bytes, encoding: str | None = None) -> tuple[str, str]:
    """Return the text, with `\\n` for every line end, and its encoding."""
    encoding = encoding or (UTF_8[0] if content.isascii() else _detected(content))
    if encoding is None:
        raise PukekoError(Message("It is not a table, or its encoding must be chosen."))
    try:
        return plain_lines(content.decode(encoding)), encoding
    except (ValueError, LookupError) as error:
        raise PukekoError(
            Message("It is not text in the encoding {name}.", name=encoding)
        ) from error


def text_of(content: bytes, name: str, encoding: str | None = None) -> str:
    """The text of a file that is no table. A guess at its encoding is told to the user."""
    text, encoding = decode(content, encoding)
    notes.tell(name, [] if encoding in UTF_8 else [encoding_note(encoding)])
    return text


def encoding_note(encoding: str) -> Message:
    return Message("The text is read in the encoding {name}.", name=encoding)


def plain_lines(text: str) -> str:
    text = text.removeprefix("\ufeff")
    return io.IncrementalNewlineDecoder(None, True).decode(text, True) if "\r" in text else text


def _detected(content: bytes) -> str | None:
    from chardet import detect

    words = _telling_words(content)
    guess = detect(words, max_bytes=len(words), include_encodings=ENCODINGS, compat_names=False)
    return guess["encoding"]


def _telling_words(content: bytes) -> bytes:
    """The words that are not ASCII. Among many numbers they would carry no weight."""
    if b"\0" in content[:1000]:  # UTF-16 cannot be cut at single bytes
        return content
    lines = islice((line for line in io.BytesIO(content) if not line.isascii()), _JUDGED_LINES)
    words = b"".join(lines).translate(_AS_BLANKS).split()
    return b" ".join(dict.fromkeys(word for word in words if not word.isascii()))
