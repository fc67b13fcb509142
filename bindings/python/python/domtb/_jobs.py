"""Long jobs. They let go of the GIL, and Ctrl-C stops them."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import overload

from . import _native
from ._conditions import Board, sides
from ._records import Game, Mover, Only, Outcome, Player
from ._tablebase import Folder, Tablebase, folder_or_default


def _check_threads(threads: int | None) -> None:
    if threads is not None and not 1 <= threads <= 4096:
        raise ValueError(f"threads must be from 1 to 4096, not {threads}")


def generate(
    tables: Folder | None = None,
    *,
    cells: int | None = None,
    board: Board | None = None,
    only: Only | None = None,
    misere: bool = False,
    coins: int | None = None,
    squares: int | None = None,
    game: Game = "domineering",
    threads: int | None = None,
    memory_check: bool = True,
    progress: Callable[[str, int, int], object] | None = None,
) -> Tablebase:
    """Builds the tables of all regions up to `cells` cells, 14 by default, and opens them.

    With `board` it builds that board's N/P table and region values, or `only` one of them, or its
    table of `misere` play. With both `board` and `cells` it builds the regions of up to that size
    that fit the board. Nimble takes `coins` and `squares`. Without `memory_check` a run starts
    even if it is estimated to need more memory than is free.

    It extends or resumes what is in the folder. `progress(stage, done, total)` is called on the
    calling thread, for every stage and about 20 times a second. If it raises, or on Ctrl-C, the
    run stops and keeps its finished work.
    """
    _check_threads(threads)
    wanted: dict[str, object] = {
        "game": game,
        "cells": cells,
        "board": sides(board),
        "only": only,
        "misere": misere,
        "memory_check": memory_check,
        "strip": (coins, squares),
    }
    _native.generate(folder_or_default(tables), wanted, threads or 0, progress)
    return Tablebase(tables, game=game)


@dataclass(frozen=True)
class Solution:
    """Who wins, and by which (row, column) squares if that is the player to move."""

    winner: Player
    move: tuple[tuple[int, int], tuple[int, int]] | None
    nodes: int
    probes: int


@dataclass(frozen=True)
class Verdict:
    """Who wins, for either player moving first."""

    outcome: Outcome
    nodes: int
    probes: int


@overload
def solve(
    position: str,
    to_move: Mover,
    tablebase: Tablebase | None = None,
    *,
    game: Game | None = None,
    misere: bool = False,
    threads: int | None = None,
    timeout: float | None = None,
    max_nodes: int | None = None,
) -> Solution: ...
@overload
def solve(
    position: str,
    to_move: None = None,
    tablebase: Tablebase | None = None,
    *,
    game: Game | None = None,
    misere: bool = False,
    threads: int | None = None,
    timeout: float | None = None,
    max_nodes: int | None = None,
) -> Verdict: ...
def solve(
    position: str,
    to_move: Mover | None = None,
    tablebase: Tablebase | None = None,
    *,
    game: Game | None = None,
    misere: bool = False,
    threads: int | None = None,
    timeout: float | None = None,
    max_nodes: int | None = None,
) -> Solution | Verdict:
    """Searches for who wins a position of up to 128 squares, on all cores unless told otherwise.

    The game is that of `tablebase`, or else Domineering. Past `timeout` seconds or `max_nodes`,
    this raises LimitError.
    """
    _check_threads(threads)
    contest: dict[str, object] = {
        "position": position,
        "to_move": to_move,
        "game": game or (tablebase.game if tablebase else "domineering"),
        "misere": misere,
        "threads": threads,
        "timeout": timeout,
        "max_nodes": max_nodes,
    }
    record = json.loads(_native.solve(contest, tablebase._tables if tablebase else None))
    if to_move is None:
        return Verdict(record["outcome"], record["nodes"], record["probes"])
    squares = record["move"]
    move = (tuple(squares[0]), tuple(squares[1])) if squares else None
    return Solution(record["winner"], move, record["nodes"], record["probes"])
