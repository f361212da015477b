"""The model's two small parts in a report: which kind of file is wanted, and a summary's words."""

import json
import re
import threading
from collections.abc import Sequence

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
_WORDS = r"/[^\p{N}{}\n]+/"


def report_answer(model: Model, question: str, stop: threading.Event) -> Answer:
    """For a message that asks for a report, a deck, a document or a workbook."""
    prompt = Prompt(_turns("export.txt"), turns=(question[:MAX_CHARS],), lane="export")
    grammar = f"start: {' | '.join(map(json.dumps, NAMES.values()))}"
    (reply,) = model.write(Request(prompt, max_tokens=8, grammar=grammar), stop)
    export: Export = next((each for each, name in NAMES.items() if name == reply.text), "pdf")
    text = f"The report holds the answers to hand over. Export it as {with_article(export)}."
    return Answer(question, "answered", text, export=export)


def with_article(export: Export) -> str:
    return f"{'an' if export == 'xlsx' else 'a'} {NAMES[export]}"


def draft_summary(
    model: Model, topics: Sequence[tuple[str, Sequence[str]]], stop: threading.Event
) -> list[str]:
    """A topic is a title and the names of its figures. Each gets a sentence, which has a figure
    only as `{name}`. One that could not be used is empty."""
    lines = (
        f"{' '.join(title.split())[:MAX_CHARS]} | {' '.join(f'{{{name}}}' for name in names)}"
        for title, names in topics
    )
    prompt = Prompt(_turns("summary.txt"), turns=("\n".join(lines),), lane="summary")
    most = TOKENS_A_SENTENCE * len(topics)
    (reply,) = model.write(Request(prompt, max_tokens=most, grammar=summary_grammar(topics)), stop)
    sentences = reply.text.split("\n")[: None if reply.finished else -1]
    return [
        sentence.strip() if _is_sound(sentence, names) else ""
        for sentence, (_, names) in zip(sentences, topics, strict=False)
    ]


def summary_grammar(topics: Sequence[tuple[str, Sequence[str]]]) -> str:
    """A sentence can quote only its own topic's figures, and must quote one."""
    figures = (" | ".join(f'"{{{name}}}"' for name in names) for _, names in topics)
    sentences = ' "\\n" '.join(f"WORDS? (({each}) WORDS)+" for each in figures)
    return f"start: REPLY\nREPLY: {sentences}\nWORDS: {_WORDS}\n"


def _is_sound(sentence: str, names: Sequence[str]) -> bool:
    words, count = re.subn(rf"\{{({'|'.join(names)})\}}", "", sentence)
    return count > 0 and not any(letter.isnumeric() or letter in "{}" for letter in words)


def _turns(name: str) -> tuple[str, ...]:
    return tuple(re.split("\n(?:---|===)\n", read(name)))
