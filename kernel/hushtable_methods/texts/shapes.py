"""Identifiers that are known by their shape, in a cell of their own or inside a text.

Every repetition is bounded, so the time grows with the length of a text and no faster.
"""

import re

_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?i:[a-z]{0,6})\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_STREET = (
    "street|st|road|rd|avenue|ave|lane|ln|drive|way|close|court|ct|place|pl|square|sq|terrace|"
    "crescent|gardens|grove|boulevard|blvd|highway|hwy|parkway|circle|row|mews|walk|hill|park|"
    "parade|rise|view|green|trail|plaza|alley|quay|wharf"
)
_NAMED_WORD = r"[A-ZÀ-Þ][\w'’.-]{0,30}"
_PROPER = r"[A-ZÀ-Þ][a-zß-ÿ'’][\w'’-]{0,30}"
_HOUSE = r"\d{1,5}(?:[A-Za-z]|/\d{1,4})?"
_FLAT = r"(?i:flat|apt\.?|apartment|suite|unit|studio) \d{1,4}[A-Za-z]?"
_ADDRESS = "|".join(
    (
        rf"(?:{_FLAT},?\s)?{_HOUSE},? (?:{_NAMED_WORD} ){{1,4}}(?i:{_STREET})\b(?:,? {_FLAT})?",
        rf"(?:{_FLAT},?\s(?:{_HOUSE},? )?|{_HOUSE},? (?!{_MONTH} )){_PROPER}(?: {_PROPER}){{1,3}}(?:\.? \d{{1,4}}\b)?",
        rf"(?i:{_HOUSE} (?:[a-z'’]{{3,30}} ){{1,2}}(?:street|road|avenue|lane|crescent|terrace))\b",
        rf"(?:{_NAMED_WORD} ){{1,3}}(?:Street|Road|Avenue|Lane|Crescent|Terrace|Boulevard)\b",
        rf"{_HOUSE},? (?i:rue|avenue|boulevard|chemin|allée)(?: [a-z'’]{{1,3}}){{0,2}}(?: {_NAMED_WORD}){{1,3}}",
        rf"(?:Calle|Avenida|Rua|Via|Viale|Piazza)(?: [a-z]{{1,5}}){{0,2}}(?: {_NAMED_WORD}){{1,3}},? {_HOUSE}\b",
        rf"[\w-]{{2,30}} ?(?i:stra(?:ß|ss)e|str\.|weg|gasse|platz|straat|laan|gatan|vej) {_HOUSE}\b",
        r"(?i:p\.? ?o\.? box) \d{1,6}",
    )
)
# The first that matches says what a text is, so the loosest come last.
_SHAPES = {
    "email": r"[\w.+'%-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}",
    "link": r"(?:https?://|www\.)\S{1,2000}|(?:\d{1,3}\.){3}\d{1,3}\b|@\w{3,30}",
    "bank account": r"[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?\b",
    "identity number": r"\d{3}-\d\d-\d{4}\b|[A-Za-z]{2}(?: ?\d\d){3} ?[A-Za-z]\b",
    "card number": r"[2-6]\d{3}(?:[ -]?\d){11,15}\b",
    "date": (
        r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d))(?![-/.]?\d)"
        rf"|(?:{_DAY}[ -](?:of )?{_MONTH}|{_MONTH} {_DAY}),?[ -]\d{{4}}\b"
    ),
    "address": _ADDRESS,
    "postcode": (
        r"[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}\b|[A-Z]\d[A-Z] ?\d[A-Z]\d\b"
        r"|\d{5}-\d{4}\b|(?<=\b[A-Z]{2} )\d{5}\b"
    ),
    "phone": r"(?:\+\d|\(\d|0)(?:[ ().-]{0,3}\d){8,15}(?: ?x\d{1,5})?|\d{3}[.-]\d{3}[.-]\d{4}(?:x\d{1,5})?",
    "number": r"(?<![$€£¥.,])\d(?:[ ()./-]{0,2}\d){6,40}(?![.,]?\d)[A-Z]?",
    "reference": r"[A-Za-z]{1,6}[-/#_]?\d{4,20}(?:[-/]?[A-Za-z\d]{1,12}){0,3}",
}
IDENTIFIER_SHAPES = {kind: re.compile(rf"(?<!\w)(?:{shape})") for kind, shape in _SHAPES.items()}


def squashed(text: str) -> str:
    """Only a text's letters and digits, so that an identifier is the same however it is written."""
    return re.sub(r"[\W_]+", "", text.casefold())
