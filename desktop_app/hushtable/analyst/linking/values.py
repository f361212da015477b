"""Which cell values the words of a question name."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from hushtable.analyst.linking import words as lexicon
from hushtable.analyst.linking.links import ViewColumn
from hushtable.analyst.linking.words import Places, Word, fold, is_typo, name_words, stems
from hushtable.sources.source import Source

MAX_INDEXED_VALUES = 5_000
MAX_VALUE_CHARS = 120
MAX_VALUE_WORDS = 10
# With more values than this, a single ordinary word will be in one of them by chance.
FEW_VALUES = 60
_JOINERS = {"and"}

Key = tuple[str, ...]


@dataclass(frozen=True)
class ValueLink:
    """`values` are spellings of one value or, if `partial`, all that hold the words.

    The words are the `whole` value, or else only a part of it.
    """

    column: ViewColumn
    values: tuple[str, ...]
    places: Places
    partial: bool = False
    whole: bool = True


class _Index:
    def __init__(self, values: Sequence[str]) -> None:
        self.whole: dict[Key, list[str]] = defaultdict(list)
        self.by_word: dict[str, set[Key]] = defaultdict(set)
        for value in values:
            if len(value) <= MAX_VALUE_CHARS and (key := _key(stems(value))):
                self.whole[key].append(value)
                for word in key:
                    self.by_word[word].add(key)
        self.joined = {"".join(name_words(values[0])): key for key, values in self.whole.items()}


_indexes: WeakKeyDictionary[Source, dict[str, _Index]] = WeakKeyDictionary()


def _key(word_stems: Sequence[str]) -> Key:
    return tuple(word for word in word_stems if word not in _JOINERS)


def _indexes_of(column: ViewColumn) -> Iterator[_Index]:
    if not column.sources:
        yield _Index([str(value) for value, _ in column.profile.common])
    for source in column.sources:
        known, name = _indexes.setdefault(source, {}), column.profile.name
        if name not in known:
            small = column.profile.distinct <= MAX_INDEXED_VALUES
            known[name] = _Index(source.values(name, MAX_INDEXED_VALUES) if small else [])
        yield known[name]


def known_values(column: ViewColumn) -> list[str] | None:
    """None if there are too many to know."""
    if column.profile.distinct > MAX_INDEXED_VALUES:
        return None
    return [
        value
        for index in _indexes_of(column)
        for values in index.whole.values()
        for value in values
    ]


def _runs(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    for length in range(min(MAX_VALUE_WORDS, len(words)), 0, -1):
        for first in range(len(words) - length + 1):
            run = words[first : first + length]
            whole = run[-1].place - run[0].place < length
            if whole and run[0].plain not in _JOINERS and run[-1].plain not in _JOINERS:
                yield run


def _places(run: Sequence[Word]) -> Places:
    return frozenset(word.place for word in run)


def exact_values(
    question: str, words: Sequence[Word], columns: Sequence[ViewColumn]
) -> list[ValueLink]:
    """Every run of words that is a whole value, in any letter case or number. They may overlap."""
    runs = list(_runs(words))
    keys = [_key([word.stem for word in run]) for run in runs]
    links = []
    for column in columns:
        if column.profile.type != "text":
            continue
        indexes = list(_indexes_of(column))
        if column.profile.distinct > MAX_INDEXED_VALUES:
            texts = {question[run[0].start : run[-1].end].lower() for run in runs}
            indexes = [_Index(source.find(column.profile.name, texts)) for source in column.sources]
        for run, key in zip(runs, keys, strict=True):
            values = list(dict.fromkeys(v for index in indexes for v in index.whole.get(key, ())))
            typed = question[run[0].start : run[-1].end]
            if values and _is_meant(run, typed, values, column):
                links.append(ValueLink(column, _closest(typed, values), _places(run)))
    return links


def _closest(typed: str, values: list[str]) -> tuple[str, ...]:
    """Stems make "Mill" and "Mills" alike, but they are not spellings of one value."""
    letters = "".join(name_words(typed))
    same = [value for value in values if "".join(name_words(value)) == letters]
    return tuple(same or values)


def _is_meant(run: Sequence[Word], typed: str, values: list[str], column: ViewColumn) -> bool:
    if any(word.is_content for word in run) and len(typed) > 1:
        return True
    if typed.replace(",", "").replace(".", "").isdigit():
        return len(typed) >= 4 and typed in values
    # An everyday word such as "IT" or "No" is a value only when it is written like one.
    as_written = typed in values and not typed.islower() and run[0].place > 0
    if typed.lower() in ("yes", "no", "true", "false", "i"):
        return False
    return as_written or (len(run) > 1 and len(typed) > 4 and column.profile.distinct <= FEW_VALUES)


def loose_values(
    words: Sequence[Word], columns: Sequence[ViewColumn], named: Collection[str]
) -> list[ValueLink]:
    """Values that are misspelled, abbreviated, called otherwise or named in part.

    Less is taken for chance in a column that the question has `named`.
    """
    runs = [
        run
        for run in _runs(words)
        if len(run) <= 4
        and any(map(_may_name, run))
        and all(_may_name(end) or len(end.plain) > 6 for end in (run[0], run[-1]))
    ]
    # Among many values, some hold the X of an axis or a word of a heading by chance.
    headings = {part for column in columns for part in lexicon.name_words(column.name)}
    telling = [r for r in runs if r[1:] or (r[0].plain[1:] and r[0].plain not in headings)]
    links = []
    for column in columns:
        if column.profile.type != "text":
            continue
        few = column.profile.distinct <= FEW_VALUES
        for index in _indexes_of(column):
            for run in runs if few else telling:
                if keys := _respelled(run, index, few):
                    links.append(ValueLink(column, tuple(index.whole[keys[0]]), _places(run)))
                elif keys := _holding(
                    run,
                    index,
                    few
                    and (
                        not _is_prose(column)
                        or (column.name in named and not column.profile.unique)
                    ),
                ):
                    values = tuple(value for key in sorted(keys) for value in index.whole[key])
                    links.append(
                        ValueLink(column, values, _places(run), len(keys) > 1, whole=False)
                    )
    return links


def _is_prose(column: ViewColumn) -> bool:
    """Titles and remarks hold ordinary words by chance."""
    lengths = [len(str(value).split()) for value, _ in column.profile.common]
    return sum(lengths) > 3 * len(lengths)


def _may_name(word: Word) -> bool:
    return word.is_content or (word.plain.isdigit() and len(word.plain) == 4)


def _respelled(run: Sequence[Word], index: _Index, few: bool) -> list[Key]:
    typed = "".join(word.plain for word in run)
    if typed.isdigit():
        return []
    keys = [
        index.joined[t]
        for t in (typed, typed.removesuffix("s"))
        if t in index.joined and len(t) > 2
    ]
    if few or len(typed) > 7:
        keys += [
            key
            for text, key in index.joined.items()
            if abs(len(text) - len(typed)) < 4
            and (is_typo(typed, text) or is_typo(typed.removesuffix("s"), text))
        ]
    if few and len(run) == 1:
        keys += [
            (word,)
            for word in lexicon.VALUE_SYNONYMS.get(run[0].stem, ())
            if (word,) in index.whole
        ]
        keys += [
            key for text, key in index.joined.items() if len(text) > 4 and typed.startswith(text)
        ]
        if run[0].text.isupper() and len(typed) > 1:
            keys += [key for key in index.whole if "".join(word[:1] for word in key) == typed]
    return keys


def _holding(run: Sequence[Word], index: _Index, few: bool) -> list[Key]:
    wanted = _key([word.stem for word in run])
    named = run[0].text[0].isupper() and run[0].place > 0
    keys = [key for key in index.by_word.get(wanted[0], ()) if all(word in key for word in wanted)]
    if run[0].plain.isdigit() and len(run) == 1:
        return [key for key in keys if key[0] == wanted[0]] or keys
    if not (few or named or len(run) > 1):
        return []
    # The words must stand in the value as typed, so that `contains` finds the same rows.
    typed = " ".join(word.plain for word in run).removesuffix("s")
    keys = [key for key in keys if len(keys) == 1 or typed in fold(index.whole[key][0])]
    return keys if len(keys) < len(index.whole) else []
