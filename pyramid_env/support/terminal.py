"""Users' text, on its way to a terminal or into a command."""

import os
import re
import shlex


def printable(text: str) -> str:
    """One line, with the characters that a terminal would obey written as escapes."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def quoted(word: object, system: str = os.name) -> str:
    """As one word of a command in this system's shell. cmd.exe knows only double quotes, which no path there holds."""
    text = printable(str(word))
    if system != "nt":
        return shlex.quote(text)
    if re.fullmatch(r"[\w.:/\\-]+", text):
        return text
    escaped = re.sub(r'(\\*)("|$)', r"\1\1\2\2", text)  # double each quote, and the backslashes before any quote
    return f'"{escaped}"'
