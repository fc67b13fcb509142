"""The installed package, as a user would call it."""

import csv
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import domtb
from domtb import Tablebase, Value

VALUES = Path(__file__).parents[3] / "tests" / "data" / "values.tsv"


@pytest.fixture(autouse=True)
def ctrl_c_interrupts() -> None:
    """A shell's background job inherits an ignored SIGINT, and Python leaves it so."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="module")
def tablebase(tmp_path_factory: pytest.TempPathFactory) -> Tablebase:
    return domtb.generate(tmp_path_factory.mktemp("tables"), cells=10)


@cache
def wins(empty: int, step: int) -> bool:
    """Plain search on a board 4 wide, for the player whose dominoes span `step` bits."""
    dominoes = [(1 | 1 << step) << at for at in range(12) if step == 4 or at % 4 < 3]
    return any(empty & move == move and not wins(empty ^ move, 5 - step) for move in dominoes)


def test_queries_agree_with_the_reference(tablebase: Tablebase) -> None:
    with VALUES.open() as file:
        rows = [r for r in csv.DictReader(file, delimiter="\t") if r["position"].count(".") <= 14]
    assert len(rows) > 100
    for row in rows:
        answer = tablebase.query(row["position"])
        assert (answer.value, answer.outcome) == (Value(row["value"]), row["outcome"])
        assert answer.value.temperature == Fraction(row["temperature"])
        assert sum(region.value for region in answer.regions) == answer.value


def test_values_are_partly_ordered_and_mix_with_numbers() -> None:
    star, up, half = Value("*"), Value("^"), Fraction(1, 2)
    assert star + star == 0 and 1 - Value(half) == half and -up == Value("v")
    assert 0 < up < half and up + up > star
    assert star.confused_with(0) and not (star <= 0 or star >= 0 or star == 0)
    assert len({Value(2), 2, Fraction(2), star, Value("{0|0}")}) == 2
    assert star != Fraction(1, 3) and star.nimber == 1 and star.number is None
    assert pickle.loads(pickle.dumps(up + 1)) == up + 1
    with pytest.raises(ValueError):
        Value(Fraction(1, 3))
    with pytest.raises(TypeError):
        star + 0.5  # type: ignore[operator]


def test_batches_from_many_threads_agree_with_plain_search(tablebase: Tablebase) -> None:
    boards = np.arange(1 << 12, dtype=np.uint64)
    with ThreadPoolExecutor(4) as pool:
        pieces = pool.map(lambda piece: tablebase.probe_batch(piece, 4), np.split(boards, 8))
    found = np.concatenate(list(pieces))
    for board, record in enumerate(found):
        value = tablebase.probe(board, 4)
        if value is None:
            assert board.bit_count() > 10 and not record["covered"]
            assert record["outcome"] == "" and np.isnan(record["mean"])
        else:
            assert record["outcome"] == "PLRN"[wins(board, 4) + 2 * wins(board, 1)]
            assert list(record)[2:] == [
                value.left_stop,
                value.right_stop,
                value.mean,
                value.temperature,
            ]
    assert not found["covered"].all()


def test_batches_take_every_bit_of_both_words(tablebase: Tablebase) -> None:
    assert list(tablebase.probe_batch([[1 << 63, 1 << 7], [0, 3]], 8)["mean"]) == [1, -1]
    assert list(tablebase.probe_batch([3 << 62, 0x101], 8)["mean"]) == [-1, 1]
    assert len(tablebase.probe_batch([], 8)) == 0


def test_find_meets_its_conditions(tablebase: Tablebase) -> None:
    assert len(tablebase.find(cells=5)) == 12
    assert [answer.position for answer in tablebase.find(value=-1, limit=1)] == [".."]
    hot = tablebase.find(cells=(1, 9), min_temperature=Fraction(5, 4), outcome="N")
    assert hot and ElementTree.fromstring(hot._repr_svg_()).tag.endswith("svg")
    for answer in hot:
        assert answer == tablebase.query(answer.position)
        assert answer.value.temperature >= Fraction(5, 4) and answer.outcome == "N"
    with pytest.raises(domtb.NotCoveredError):
        tablebase.find(cells=11)
    with pytest.raises(ValueError, match="cells from 5 to 3"):
        tablebase.find(cells=(5, 3))
    with pytest.raises(ValueError, match="temperatures from 2 to 1"):
        tablebase.find(min_temperature=2, max_temperature=1)


def test_bad_input_raises(tablebase: Tablebase) -> None:
    for board, width in [(3, 0), (3, 65), (1 << 127, 9), (-1, 4), (1 << 128, 4)]:
        with pytest.raises(ValueError):
            tablebase.probe(board, width)
    for boards in [np.array([-1]), np.array([[0, 1 << 62]]), np.zeros((2, 3), int)]:
        with pytest.raises(ValueError):
            tablebase.probe_batch(boards, 9)
    with pytest.raises(TypeError):
        tablebase.probe_batch(np.array([3.0]), 4)
    with pytest.raises(ValueError, match="column"):
        tablebase.query("..|.?")
    with pytest.raises(domtb.NotCoveredError):
        tablebase.query("3x4", search=False)
    with pytest.raises(domtb.LimitError):
        tablebase.query("9x9", timeout=0.05)


def test_tables_cut_short_while_open_raise(tmp_path: Path) -> None:
    tablebase = domtb.generate(tmp_path, cells=6)
    for file in filter(Path.is_file, tmp_path.rglob("*")):
        file.write_bytes(file.read_bytes()[:40])
    for opened in [tablebase, Tablebase(tmp_path)]:
        with pytest.raises((domtb.DamagedError, OSError), match=tmp_path.name):
            opened.probe(0x3F, 3)


def test_ctrl_c_stops_generation_and_it_resumes(tmp_path: Path) -> None:
    with pytest.raises(KeyboardInterrupt):
        domtb.generate(tmp_path, cells=17, progress=lambda *_: signal.raise_signal(signal.SIGINT))
    assert Tablebase(tmp_path).cells < 17
    assert domtb.generate(tmp_path, cells=8).query("2x4", search=False).value == Value("Miny(2)")


def test_progress_reaches_each_total(tmp_path: Path) -> None:
    last: dict[str, tuple[int, int]] = {}
    domtb.generate(tmp_path, cells=8, game="cram", progress=lambda s, *n: last.update({s: n}))
    assert last and all(done == total for done, total in last.values())


def test_solve_finds_a_winning_move_and_can_be_stopped(tablebase: Tablebase) -> None:
    solution = domtb.solve("3x4", "horizontal", pickle.loads(pickle.dumps(tablebase)))
    assert solution.winner == "horizontal" and solution.move is not None
    assert not wins(0xFFF - sum(1 << 4 * row + column for row, column in solution.move), 4)
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        domtb.solve("11x11", "vertical")


def test_answers_and_values_draw_themselves(tablebase: Tablebase) -> None:
    answer = tablebase.query("...#.|...#.")
    assert "{2|-1/2}" in "".join(ElementTree.fromstring(answer._repr_svg_()).itertext())
    assert ElementTree.fromstring(answer.value.thermograph_svg()).tag.endswith("svg")


def test_left_turns_every_result_round(tmp_path: Path) -> None:
    domtb.generate(tmp_path, cells=6)
    turned = pickle.loads(pickle.dumps(Tablebase(tmp_path, left="horizontal")))
    assert turned.query("1x2").value == turned.query("1x2").regions[0].value == 1
    assert turned.probe(0b11, 2) == 1 and turned.probe_batch([0b11], 2)["mean"][0] == 1
    assert [(it.position, it.value) for it in turned.find(cells=2, outcome="L")] == [("..", 1)]
    record = turned.record("3x2")
    assert (record["left"], record["value"], record["mean"]) == ("horizontal", "{2|-1/2}", "3/4")


def test_advice_is_in_terms_of_python(tablebase: Tablebase) -> None:
    with pytest.raises(domtb.NotCoveredError, match=r"; pass search=True$"):
        tablebase.query("3x4", search=False)
    with pytest.raises(domtb.NotCoveredError, match=r"domtb.generate\(cells=11, game="):
        tablebase.find(cells=11)
    with pytest.raises(domtb.LimitError, match="timeout"):
        tablebase.query("8x8", timeout=0.01)
