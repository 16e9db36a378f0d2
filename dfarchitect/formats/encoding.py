"""Which encoding a text file is in."""

import codecs
from pathlib import Path

from dfarchitect.formats.compression import open_bytes

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8 with a byte-order mark (Excel)",
    "utf-16": "UTF-16",
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese (GB 18030)",
    "cp949": "Korean (Windows-949)",
    "mac-roman": "Western European (Mac)",
}
_DETECTED = ["ascii", "utf-16-le", "utf-16-be", "utf-32", *(name for name in ENCODINGS if name != "mac-roman")]
# A few Western names score up to 0.012 higher as another code page than as their own.
_HEAD_START = {"Windows-1252": 0.015}
HEAD_BYTES = 1 << 24
"""How far a look at a file's columns or first rows searches for the encoding."""
_CHUNK = 1 << 16


def detect_encoding(path: Path, scan_bytes: int | None = None) -> str:
    """Judged where the file first leaves ASCII, if it does so within `scan_bytes`."""
    with open_bytes(path) as file:
        sample = chunk = file.read(_CHUNK)
        while chunk and chunk.isascii() and (scan_bytes is None or file.tell() < scan_bytes):
            chunk = file.read(_CHUNK)
        if not chunk.isascii():
            sample = chunk + file.read(_CHUNK)
    if (sample.isascii() and b"\0" not in sample) or _is_damaged_utf_8(sample):
        return "utf-8"
    import chardet

    guesses = chardet.detect_all(sample, ignore_threshold=True, include_encodings=_DETECTED)
    best = max(guesses, key=lambda guess: guess["confidence"] + _HEAD_START.get(guess["encoding"] or "", 0))
    name = codecs.lookup(best["encoding"] or "utf-8").name
    return "utf-8" if name == "ascii" else name


def _is_damaged_utf_8(sample: bytes) -> bool:
    """Whether it is UTF-8 but for some rows. A code page would garble the good rows, and reject none."""
    lines = [line.decode("utf-8", "replace") for line in sample.splitlines() if not line.isascii()]
    damaged = sum("\ufffd" in line for line in lines)
    # Text in another encoding is valid UTF-8 only by chance, and seldom in half of its lines.
    return b"\0" not in sample and 0 < 2 * damaged <= len(lines)


def checked_encoding(name: str) -> str:
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except (LookupError, ValueError):
        raise ValueError(f"'{name}' is not a text encoding. Use one such as utf-8 or cp1252.") from None
