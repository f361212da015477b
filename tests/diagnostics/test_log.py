import enum
import logging
import shutil
import sys
import threading

import pytest

from hushtable import cli
from hushtable.cli import files
from hushtable.diagnostics import log
from hushtable.workspace.home import Settings, forget_everything
from tests.support import full_disk

MARKER = "Zanzibarford"
Way = enum.Enum("Way", "PLAIN_CPU")
logger = logging.getLogger("hushtable_models.client")


def logged():
    return "\n".join(log.tail(10_000))


def fail(*_):
    try:
        open(f"/nowhere/{MARKER}.csv")  # noqa: PTH123, SIM115
    except OSError as error:
        error.add_note(MARKER)
        raise KeyError(MARKER) from error


def test_each_package_logs_its_own_words_and_numbers():
    with log.writing():
        for package in log.PACKAGES:
            logging.getLogger(f"{package}.part").info("Ended with %d on %s", -11, Way.PLAIN_CPU)
    assert logged().count("Ended with -11 on PLAIN_CPU") == len(log.PACKAGES)


def test_a_fault_in_another_process_is_logged_by_its_places():
    with log.writing():
        logger.error("A fault", extra={"code_places": "KeyError in main:9"})
    assert log.tail(1) == ["  KeyError in main:9"]


def test_no_way_of_logging_lets_a_persons_text_through(capsys):
    with log.writing():
        logger.info("Opened %s and %s", MARKER, [MARKER])
        logger.info("Opened %(name)s", {"name": MARKER})
        logger.info("Counted %d", MARKER)
        logger.info(f"Opened {MARKER}")  # noqa: G004
        logger.info(ValueError(MARKER), stack_info=True)
        try:
            fail()
        except KeyError:
            logger.exception("It failed")
        thread = threading.Thread(target=fail, name=MARKER)
        thread.start()
        thread.join()
    text = logged()
    assert MARKER not in text + capsys.readouterr().err
    assert "/" not in text
    assert "Opened <str> and <list>" in text
    assert text.count("builtins.KeyError") == 2
    assert "after builtins.FileNotFoundError ENOENT" in text
    assert f"{__name__}:{fail.__code__.co_firstlineno + 2} fail" in text


def test_the_log_stays_small_and_keeps_the_newest():
    with log.writing():
        for number in range(4000):
            logger.info("Line %d", number)
    sizes = [file.stat().st_size for file in log.log_file().parent.iterdir()]
    assert len(sizes) == 2
    assert max(sizes) <= log.MAX_BYTES
    assert log.tail(1)[0].endswith("Line 3999")


def test_forgetting_everything_clears_the_log_and_it_goes_on():
    with log.writing():
        logger.info("Before")
        forget_everything(Settings())
        logger.info("After")
    assert [line.split()[-1] for line in log.tail(9)] == ["After"]


@pytest.mark.skipif(sys.platform == "win32", reason="the full disk is a POSIX limit")
def test_a_log_that_cannot_be_written_troubles_nobody(home, capsys):
    with log.writing():
        with full_disk():
            logger.info("A line that is too long for the disk: %s", MARKER)
        shutil.rmtree(home)
        home.write_text("a file in the folder's place")
        logger.info("Opened %s", MARKER)
    assert capsys.readouterr().err == ""


def test_an_unexpected_error_on_the_command_line_is_a_sentence(monkeypatch, shop_file):
    monkeypatch.setattr(files, "inspect", fail)
    monkeypatch.setattr("hushtable.sources.worker_process.start_ahead", lambda: None)
    monkeypatch.setattr(sys, "argv", ["hushtable", "inspect", str(shop_file)])
    with pytest.raises(SystemExit) as ending:
        cli.main()
    sentence = ending.value.code
    assert "`hushtable doctor`" in sentence
    assert sentence.endswith(str(log.log_file()))
    assert "KeyError" not in sentence
    assert "hushtable.cli.commands" in logged()
    assert MARKER not in sentence + logged()
