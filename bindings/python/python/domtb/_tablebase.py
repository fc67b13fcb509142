"""Reading tables."""

import json
import operator
import os
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, SupportsIndex

import numpy as np
import numpy.typing as npt

from . import _native
from ._native import Value

Folder = str | os.PathLike[str]
Game = Literal["domineering", "cram"]
Number = int | Fraction | str
Outcome = Literal["L", "R", "N", "P"]
Player = Literal["vertical", "horizontal"]
Source = Literal["table", "search"]

PROBE = np.dtype(
    [
        ("covered", "?"),
        ("outcome", "<U1"),
        ("left_stop", "<f8"),
        ("right_stop", "<f8"),
        ("mean", "<f8"),
        ("temperature", "<f8"),
    ],
    align=True,
)

# Python sees Ctrl-C between calls, so a batch goes in pieces of this many boards.
_PIECE = 1 << 14


def folder_or_default(tables: Folder | None) -> Folder:
    """The folder that the command line would use, unless one is given."""
    return (os.environ.get("DOMTB_TABLES") or "tables") if tables is None else tables


@dataclass(frozen=True)
class Region:
    """A connected group of empty squares, whose box has its top left at `corner`."""

    corner: tuple[int, int]
    position: str
    value: Value
    source: Source


@dataclass(frozen=True)
class Answer:
    """A position with its value and those of its regions. A notebook draws it."""

    position: str
    value: Value
    source: Source
    regions: tuple[Region, ...]

    @property
    def outcome(self) -> Outcome:
        """Who wins."""
        return self.value.outcome

    def to_svg(self) -> str:
        """The position with its regions coloured and labelled, as an SVG document."""
        values = {region.position: region.value for region in self.regions}
        return _native.draw_position(self.position, self.value, values)

    def _repr_svg_(self) -> str:
        return self.to_svg()


class Matches(list[Answer]):
    """A list of the regions that `Tablebase.find` found. A notebook draws the first of them."""

    def to_svg(self, most: int = 60) -> str:
        """The first `most` regions above their values, as an SVG document."""
        shapes = [(answer.position, answer.value) for answer in self[:most]]
        return _native.draw_sheet(shapes, f"{len(shapes)} of {len(self)} regions")

    def _repr_svg_(self) -> str:
        return self.to_svg()


class Tablebase:
    """The tables of one game, as they stood when opened. Threads may share it.

    `tables` defaults to $DOMTB_TABLES, then to "tables". A folder that is not there holds no
    tables. Regions of up to `preload` cells are decoded now, which makes probes faster.
    Values and outcomes are given and taken with `left` as the positive player.
    """

    def __init__(
        self,
        tables: Folder | None = None,
        *,
        game: Game = "domineering",
        preload: int = 0,
        left: Player = "vertical",
    ) -> None:
        self._opened = (os.path.abspath(folder_or_default(tables)), game, preload, left)
        self._tables = _native.OpenTables(*self._opened)

    def __getstate__(self) -> tuple[str, Game, int, Player]:
        return self._opened

    def __setstate__(self, opened: tuple[str, Game, int, Player]) -> None:
        self._opened, self._tables = opened, _native.OpenTables(*opened)

    def __repr__(self) -> str:
        return f"<Tablebase of {self.game} up to {self.cells} cells in {self._opened[0]!r}>"

    @property
    def game(self) -> Game:
        """The game that these tables are for."""
        return self._opened[1]

    @property
    def cells(self) -> int:
        """Every region of up to this many cells is covered."""
        return self._tables.cells

    def query(self, position: str, *, search: bool = True, timeout: float = 30.0) -> Answer:
        """The value of any position.

        A region beyond the tables is searched, or without `search` raises NotCoveredError.
        After `timeout` seconds this raises LimitError.
        """
        text, value, source, regions = self._tables.query(position, search, timeout)
        return Answer(text, value, source, tuple(Region(*region) for region in regions))

    def record(
        self, position: str, *, search: bool = True, timeout: float = 30.0
    ) -> dict[str, Any]:
        """The record that `domtb query --format json` prints. What is unknown in it is None."""
        record: dict[str, Any] = json.loads(self._tables.record(position, search, timeout))
        return record

    def find(
        self,
        *,
        cells: int | tuple[int, int] | None = None,
        value: Value | Number | None = None,
        outcome: Outcome | None = None,
        min_temperature: Number | None = None,
        max_temperature: Number | None = None,
        distinct: bool = False,
        limit: int | None = None,
    ) -> Matches:
        """The regions that meet every condition, smallest first, once each up to symmetry.

        `cells` is one size, or the least and the most. With `distinct`, each value comes once.
        """
        sizes = cells if isinstance(cells, tuple | list) else (cells, cells)
        temperatures = [
            None if end is None else Value(end) for end in (min_temperature, max_temperature)
        ]
        _check_order("cells", *sizes)
        _check_order("temperatures", *temperatures)
        conditions: dict[str, object] = {
            "cells": sizes,
            "temperature": temperatures,
            "value": None if value is None else Value(value),
            "outcome": outcome,
            "distinct": distinct,
        }
        return Matches(
            Answer(position, found, "table", (Region((0, 0), position, found, "table"),))
            for position, found in _native.find(self._tables, conditions, limit)
        )

    def probe(self, board: SupportsIndex, width: int) -> Value | None:
        """The value of a bitboard, or None if a region is not covered. It never searches.

        Bit `row * width + column` of `board` is set where that square is empty.
        """
        bits = operator.index(board)
        if not 0 <= bits < 1 << 128:
            raise ValueError("a bitboard is from 0 to 2**128 - 1")
        return self._tables.probe(bits, width)

    def probe_batch(self, boards: npt.ArrayLike, width: int) -> npt.NDArray[np.void]:
        """Probes many bitboards, without holding the GIL.

        `boards` has shape (n,), or (n, 2) for the low and high 64 bits of each. The result has
        the fields `covered`, `outcome`, `left_stop`, `right_stop`, `mean` and `temperature`. The
        floats are exact. Where a board is not covered they are NaN, and the outcome is "".
        """
        words = _as_words(boards)
        found = np.empty(len(words), PROBE)
        for start in range(0, max(len(words), 1), _PIECE):
            records = self._tables.probe_batch(words[start : start + _PIECE].tobytes(), width)
            found[start : start + _PIECE] = np.frombuffer(records, PROBE)
        return found


def _check_order(name: str, least: int | Value | None, most: int | Value | None) -> None:
    """A range that is back to front is a slip, and must not pass for a search without matches."""
    if least is not None and most is not None and Value(least) > most:
        raise ValueError(f"the range of {name} from {least} to {most} ends before it starts")


def _as_words(boards: npt.ArrayLike) -> npt.NDArray[np.uint64]:
    """The boards as rows of a low and a high word. Nothing is rounded or wrapped around."""
    if not isinstance(boards, np.ndarray):
        # NumPy would make floats of a list with integers on both sides of 2**63.
        boards = np.array(boards, object)
    if boards.dtype == object:
        exact = [operator.index(word) for word in boards.flat]
        if not all(0 <= word < 1 << 64 for word in exact):
            raise ValueError("each word of a bitboard is from 0 to 2**64 - 1")
        boards = np.array(exact, np.uint64).reshape(boards.shape)
    if boards.dtype.kind not in "iu":
        raise TypeError(f"bitboards must be integers, not {boards.dtype}")
    if (boards < 0).any():
        raise ValueError("a bitboard cannot be negative")
    if boards.ndim == 1:
        boards = np.stack([boards, np.zeros_like(boards)], axis=1)
    if boards.shape[1:] != (2,):
        raise ValueError(f"bitboards must have shape (n,) or (n, 2), not {boards.shape}")
    return boards.astype("<u8")
