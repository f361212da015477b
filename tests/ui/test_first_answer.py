"""A first answer is shown while a second derivation checks it."""

import threading

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QPushButton

from hushtable.ui.ask.result import ResultView
from hushtable.ui.charts.view import ChartView
from hushtable.ui.editing.parts import PartsBox
from hushtable.ui.grid import Grid
from hushtable_models.requests import Completion

TOTAL = "answer = df['Units'].sum()"
BY_TOWN = "answer = df.groupby('Town')['Units'].sum()"


@pytest.fixture
def person(same_person):
    return same_person


def ask_and_hold(person, first, second):
    """Gives the pending card with its first answer, and what lets the second derivation go on."""
    person.script(Completion(first, (-5,)), second)
    model, released = person.workspace.model, threading.Event()
    write = model.write

    def held(request, stop):
        while model.requests and not (released.wait(0.01) or stop.is_set()):
            pass
        return write(request, stop)

    model.write = held
    person.type("How many units")
    pending = person.window.ask.pending
    person.until(lambda: pending.findChild(PartsBox))
    return pending, released.set


def places(person, card):
    person.wait_for_charts(card)
    person.qtbot.wait(30)
    parts = (card, *map(card.findChild, (ResultView, PartsBox, Grid, ChartView)))
    return [(part.mapTo(person.window, QPoint()), part.size()) for part in parts if part]


def test_the_final_answer_takes_the_first_ones_place_without_moving(person):
    # First on an empty page, and then a card that is taller than the window.
    for code in (TOTAL, BY_TOWN):
        pending, release = ask_and_hold(person, code, code)
        before = places(person, pending)
        assert person.sees("still being checked", pending) and person.sees("of Units", pending)
        assert not [b for b in pending.findChildren(QPushButton) if b.isVisible() and b.isEnabled()]
        release()
        card = person.last_card()
        assert card.findChild(PartsBox) and places(person, card) == before
        assert not person.sees("being checked")
    assert len(before) == 5 and len(person.workspace.answers) == 2


def test_a_first_answer_is_not_kept_if_it_is_stopped_or_contested(person):
    pending, _ = ask_and_hold(person, TOTAL, None)
    person.until(lambda: person.sees("24", pending))
    assert person.workspace.answers == []
    person.press("Stop")
    assert person.last_card().answer.text == "Stopped." and not person.sees("being checked")

    _, release = ask_and_hold(person, TOTAL, "answer = df['Units'].max()")
    release()
    assert person.sees("Which did you mean?", person.last_card())
