"""Whether the words around a number may multiply it. Exported tests have the same rule in `mayMultiply`."""

import re
import unicodedata

MONEY = (
    r"(?:[$€£¥₹₽₩₺₪₫฿]|(?:usd|eur|euros?|dollars?|gbp|chf|jpy|cny|inr|rub|sek|nok|dkk|pln|czk|huf|brl|cad|aud"
    r"|kr|kč|zł|ft|руб|грн)\b)"
)
_WORDS = (
    r"(?:mil|bil|tril|quadril)(?:l?i[oóõaáãu]|i?j[aoóu]|y[ao]|h[ãõ])\w*|(?:мил|міл|бил|трил)(?:л?и[оа]|ь[йя]|ија)\w*"
    r"|(?:mill|bill)(?:ón|ones)|mil|mila|mille|milers?|milliers?|mii?e?|mio|mia|milj|bio|bil|bilj|tril|trilj|bi|tri"
    r"|thousands?|hundreds?|dozens?|grand|lakhs?|lacs?|crores?|tausend|duizend|tusen|tusind|ezer|ribu|juta|bin"
    r"|tuhat\w*|tysi[ąę]c\w*|tis[íuo][cćč]\w*|t[uū]kst\w*|þúsund|nghìn|triệu|tỷ|тысяч\w*|тисяч\w*|хиляд\w*"
    r"|k|[bmt]n|[bmt]ln|trl?n|mr?d|mld|mlrd?|mljrd|mr|tsd|tys|tis|tuh|ths|thous|cr|rb|jt|tr"
    r"|к|тыс|тис|хил|млн|млрд|трлн|χιλ|χιλιάδ\w*|εκ|δισ|τρισ|\w*εκατομμύρι\w*"
    r"|ألف|آلاف|مليون|ملايين|مليار|ترليون|هزار|هزارمیلیارد|میلیون|میلیارد|تریلیون|אלף|מיליון|מיליארד|טריליון"
)
_UNSPACED = "[十百千万萬億亿兆京천만억조]|[多余餘][万萬億亿]|พัน|หมื่น|แสน|ล้าน|हज़?ार|लाख|करोड|अरब|खरब|नील|হাজার|লাখ|কোটি"
_GAP = r"[\s+()\[\]\u200e\u200f-]*"
_AFTER = re.compile(rf"{_GAP}(?:{MONEY}{_GAP})?(?:de )?(?:(?:{_WORDS})\b|{_UNSPACED})", re.IGNORECASE)
_LETTER = re.compile(rf"(?:[mb]|{_GAP}(?:[MBTG]|MM|NT(?! ?[$])|[Mm]ill\.|[Bb]ill\.|t\.))(?![\w/])")
_BY_MONEY = re.compile(
    rf"{_GAP}(?:(?!(?:in|en|de) |(?:us|r|a|au|c|ca|s|hk|nt|nz|mx) ?\$)[^\W\d]{{1,3}}\.? ?{MONEY}(?<![^\W\d])"
    rf"|[kmbt]\.? ?{MONEY}|{MONEY} ?[mbt]\b)",
    re.IGNORECASE,
)
_AFTER_A_SUM = re.compile(rf"{_GAP}(?:[mbt]|mm|mill|bill)\b", re.IGNORECASE)
_BEFORE = re.compile(rf"\b(?:(?=\w{{3}})(?:{_WORDS})\.? ?{MONEY}?|[kmt]{MONEY}(?<!\$))[\s:)\]]*$", re.IGNORECASE)


def may_multiply(before: str, after: str) -> bool:
    """A word of any widespread language counts, and so does an unknown short one between a number and its currency."""
    before, after = (unicodedata.normalize("NFKC", each) for each in (before, after))
    if ends_in_money(before) and _AFTER_A_SUM.match(after):
        return True
    return bool(_AFTER.match(after) or _LETTER.match(after) or _BY_MONEY.match(after) or _BEFORE.search(before))


def ends_in_money(text: str) -> bool:
    return bool(re.search(rf"{MONEY}[\s-]*$", text, re.IGNORECASE))


def starts_with_money(text: str) -> bool:
    return bool(re.match(rf"\s*{MONEY}", text, re.IGNORECASE))
