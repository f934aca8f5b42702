"""Ctrl-C and SIGTERM at the worst moment: bytes have come from Neo4j, and its driver has not counted them."""

import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from itertools import count

import pytest

from cutline.core.runtime.interrupts import STOP_SIGNALS, interrupts_held, until_interrupted
from cutline.graph.database import Database
from cutline.graph.dump import dump
from cutline.graph.library_record import find_library, write_format
from cutline.graph.schema import FORMAT


@pytest.fixture(autouse=True)
def as_in_a_command():
    before = {number: signal.signal(number, signal.default_int_handler) for number in STOP_SIGNALS}
    yield
    for number, handler in before.items():
        signal.signal(number, handler)


@contextmanager
def signalled_at(reception, number):
    """Gives a list that is filled if the block receives from a socket that many times."""
    receptions, sent = count(1), []

    def on_event(_, event, function):
        if event == "c_return" and function.__name__ == "recv_into" and next(receptions) == reception:
            sent.append(number)
            signal.raise_signal(number)

    sys.setprofile(on_event)
    try:
        yield sent
    finally:
        sys.setprofile(None)


@pytest.mark.parametrize("number", STOP_SIGNALS)
@pytest.mark.parametrize("work", ["connect", "read", "write", "dump"])
def test_an_interrupt_in_mid_answer_stops_the_work_and_spares_the_connection(database, address, work, number):
    do = {
        "connect": lambda: Database(address, None, "the test server's password").close(),
        "read": lambda: find_library(database),
        "write": lambda: write_format(database, FORMAT),
        "dump": lambda: list(dump(database)),
    }[work]
    for reception in count(1):
        stopped = False
        try:
            with signalled_at(reception, number) as sent:
                do()
        except KeyboardInterrupt:
            stopped = True
        assert stopped == bool(sent)
        assert find_library(database).id == "test-library"
        if not sent:
            break
    assert reception > 2


def test_a_long_answer_is_interrupted_between_its_rows(database):
    with database.session() as session:
        session.run("UNWIND range(1, 2500) AS n CREATE (:Tag {key: toString(n)})").consume()
    assert sum(row[0] == "Tag" for row in dump(database)) == 2500
    rows = dump(database)
    next(rows)
    with pytest.raises(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)
    rows.close()
    assert find_library(database).id == "test-library"


@pytest.mark.parametrize("inner", [nullcontext, interrupts_held])
@pytest.mark.parametrize(("presses", "reached"), [(1, True), (2, False)])
def test_a_first_interrupt_waits_and_a_second_does_not(presses, reached, inner):
    ended = False
    with pytest.raises(KeyboardInterrupt), interrupts_held():
        with inner():
            for _ in range(presses):
                signal.raise_signal(signal.SIGINT)
        ended = True
    assert ended == reached
    assert set(map(signal.getsignal, STOP_SIGNALS)) == {signal.default_int_handler}


def test_a_programs_own_handler_and_other_threads_are_left_alone(database):
    heard = []
    signal.signal(signal.SIGINT, lambda number, _: heard.append(number))
    with interrupts_held():
        signal.raise_signal(signal.SIGINT)
        assert heard == [signal.SIGINT]
    with ThreadPoolExecutor() as threads:
        assert threads.submit(find_library, database).result().id == "test-library"


@pytest.mark.parametrize("number", STOP_SIGNALS)
def test_a_command_that_runs_until_stopped_ends_quietly(number):
    signal.signal(number, signal.SIG_IGN)  # As a shell starts a job in the background.
    went_on = False
    with until_interrupted():
        signal.raise_signal(number)
        went_on = True
    assert not went_on
