"""What several tests have a person do."""

import threading


def run(person, code, question="What is there?"):
    """Gives the card of an answer that this code gave."""
    work = person.window.work
    answer = work.workspace.run(code, threading.Event(), question)
    work.workspace.answers.append(answer)
    work.edits.record()
    return person.last_card()


def save(person, picks, file):
    picks(file)
    person.choose("Save workspace")
    person.settle()
    return file


def pick(box, text):
    box.setCurrentIndex(box.findText(text))
    assert box.currentText() == text
    box.activated.emit(box.currentIndex())
