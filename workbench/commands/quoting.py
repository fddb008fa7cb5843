"""Spelling a `pukeko` command so that a shell passes every word on as it is."""

import re
import shlex
import sys
from collections.abc import Sequence

ESCAPED = "--escaped"

# cmd and PowerShell agree on no way to quote these, so Pukeko unescapes them itself: ~24; is $.
_UNSAFE_ON_WINDOWS = re.compile(r"""["“”„$%!`^&|<>\x00-\x1f]|\\\Z|\A\Z|~(?=[0-9a-f]*;)""")
_BARE = re.compile(r"-[A-Za-z-]*[A-Za-z]|\w[\w.-]*")
_ESCAPE = re.compile(r"~([0-9a-f]{0,6});")


def shell_line(words: Sequence[str], *, windows: bool, command: str = "run") -> str:
    if not windows:
        return shlex.join(["pukeko", command, *words])
    safe = [
        _UNSAFE_ON_WINDOWS.sub(lambda m: f"~{ord(m[0]):x};" if m[0] else "~;", w) for w in words
    ]
    start = ["pukeko", command, *[ESCAPED] * (safe != list(words))]
    return " ".join([*start, *(word if _BARE.fullmatch(word) else f'"{word}"' for word in safe)])


def unescaped(words: Sequence[str]) -> Sequence[str]:
    if not words or words[0] != ESCAPED:
        return words

    def letter(match: re.Match[str]) -> str:
        return chr(min(int(match[1], 16), sys.maxunicode)) if match[1] else ""

    return [_ESCAPE.sub(letter, word) for word in words[1:]]
