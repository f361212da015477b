"""The model's two small parts in a report: which kind of file is wanted, and a summary's words."""

import json
import re
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from hushtable.analyst.prompting.examples import read
from hushtable.analyst.steps import Answer, Export
from hushtable_models.requests import Model, Prompt, Request

MAX_CHARS = 300
TOKENS_A_SENTENCE = 48
NAMES: dict[Export, str] = {
    "pdf": "PDF",
    "html": "web page",
    "docx": "Word document",
    "pptx": "PowerPoint deck",
    "xlsx": "Excel workbook",
}
# No digit of any script, and no brace but a reference's.
_LETTER = r"/[^\p{N}{}\n]/"
_NUMBER = re.compile(r"[^\s({]*\d[^\s)}]*(?<![.,?!:;])")


@dataclass(frozen=True)
class Topic:
    """A result that the summary gives a sentence to: its title, and the text for each blank.

    The model writes blanks and never digits, so a title's number, such as 2024, is a blank too.
    """

    title: str
    figures: Mapping[str, str]

    @property
    def numbers(self) -> dict[str, str]:
        return dict(zip(ascii_uppercase, dict.fromkeys(_NUMBER.findall(self.title)), strict=False))

    @property
    def shown(self) -> str:
        """The title as the model is shown it, with blanks for its numbers."""
        blanks = {number: f"{{{name}}}" for name, number in self.numbers.items()}
        title = _NUMBER.sub(lambda found: blanks.get(found[0], ""), self.title)
        return " ".join(title.split())[:MAX_CHARS]

    def filled(self, sentence: str) -> str:
        """The sentence with its blanks filled in. Empty if it has its own number, or no figure."""
        blanks = {**self.numbers, **self.figures}
        words = re.sub(rf"\{{({'|'.join(blanks)})\}}", "", sentence)
        quotes = any(f"{{{name}}}" in sentence for name in self.figures)
        if not quotes or any(letter.isnumeric() or letter in "{}" for letter in words):
            return ""
        return " ".join(sentence.format_map(blanks).split())


def report_answer(model: Model, question: str, stop: threading.Event) -> Answer:
    """Answer a request for the report, with the kind of file that the model takes it to want."""
    prompt = Prompt(_turns("export.txt"), turns=(question[:MAX_CHARS],), lane="export")
    grammar = f"start: {' | '.join(map(json.dumps, NAMES.values()))}"
    (reply,) = model.write(Request(prompt, max_tokens=8, grammar=grammar), stop)
    export: Export = next((each for each, name in NAMES.items() if name == reply.text), "pdf")
    text = f"The report holds the answers to hand over. Export it as {with_article(export)}."
    return Answer(question, "answered", text, export=export)


def with_article(export: Export) -> str:
    return f"{'an' if export == 'xlsx' else 'a'} {NAMES[export]}"


def draft_summary(model: Model, topics: Sequence[Topic], stop: threading.Event) -> list[str]:
    """A sentence for each topic, or nothing where the model's could not be used."""
    lines = (f"{each.shown} | {' '.join(f'{{{n}}}' for n in each.figures)}" for each in topics)
    prompt = Prompt(_turns("summary.txt"), turns=("\n".join(lines),), lane="summary")
    most = TOKENS_A_SENTENCE * len(topics)
    (reply,) = model.write(Request(prompt, max_tokens=most, grammar=summary_grammar(topics)), stop)
    sentences = reply.text.split("\n")
    if not reply.finished:
        sentences.pop()
    return [topic.filled(sentence) for sentence, topic in zip(sentences, topics, strict=False)]


def summary_grammar(topics: Sequence[Topic]) -> str:
    """A grammar for one sentence a topic, which must quote that topic's figures and no others."""

    def sentence(topic: Topic) -> str:
        figure = " | ".join(f'"{{{name}}}"' for name in topic.figures)
        words = " | ".join(["LETTER", *(f'"{{{name}}}"' for name in topic.numbers)])
        return f"({words})* (({figure}) ({words})+)+"

    sentences = ' "\\n" '.join(map(sentence, topics))
    return f"start: REPLY\nREPLY: {sentences}\nLETTER: {_LETTER}\n"


def _turns(name: str) -> tuple[str, ...]:
    return tuple(re.split("\n(?:---|===)\n", read(name)))
