"""The text of a rows file, with a word about its code page when that is a guess."""

import codecs
import re

from surefoot.errors import InputError
from surefoot.row_files.records import Source
from surefoot.storage import decode, likeliest_encoding, read_bytes

_OTHER_SCRIPTS = ("cp1251", "cp1253", "cp1255", "cp1256", "cp874", "cp932", "cp949", "cp950", "gb18030")
"""Code pages that a detector can tell from the Western one. It cannot tell the Latin ones apart."""
_BEYOND_ASCII = re.compile(r"\w{0,20}[^\x00-\x7f](?:\w|[^\x00-\x7f]){0,20}")


def read(source: Source, encoding: str | None) -> tuple[str, bool]:
    """The text, and whether it begins with the mark of UTF-8."""
    raw = read_bytes(source.path, "rows file")
    try:
        decoded = decode(raw, source.path, "rows file", encoding)
    except InputError as error:
        raise InputError("rows_invalid" if encoding else error.code, error.message, **error.data) from error
    if decoded.guess and (sample := _BEYOND_ASCII.search(decoded.text)):
        line = decoded.text.count("\n", 0, sample.start()) + 1
        reading = f'As {decoded.guess}, line {line} has "{sample[0]}"'
        rival = _other_script(raw, decoded.guess)
        if rival and rival != decoded.guess:
            advice = f"Save it as CSV UTF-8, or pass --encoding {rival} or --encoding {decoded.guess}"
            raise source.invalid(f"does not say its code page, and looks like {rival}. {reading}. {advice}.")
        source.note(f"does not say its code page, so that is a guess. {reading}. If that is wrong, pass --encoding.")
    return decoded.text, raw.startswith(codecs.BOM_UTF8)


def _other_script(raw: bytes, guess: str) -> str | None:
    """Western words have their accents one or two at a time. Other scripts have whole words beyond ASCII."""
    if re.search(rb"[\xa1-\xff]{4}", raw):
        return likeliest_encoding(raw, _OTHER_SCRIPTS)
    return likeliest_encoding(raw, [*_OTHER_SCRIPTS, guess]) if re.search(rb"[\x80-\xff]{2}", raw) else None
