"""Long jobs. They let go of the GIL, and Ctrl-C stops them."""

from collections.abc import Callable
from dataclasses import dataclass

from . import _native
from ._conditions import Board, sides
from ._records import Game, Mover, Only, Player
from ._tablebase import Folder, Tablebase, folder_or_default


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
    table of `misere` play. Nimble takes `coins` and `squares`. Without `memory_check` a run
    starts even if it is estimated to need more memory than is free.

    It extends or resumes what is in the folder. `progress(stage, done, total)` is called on the
    calling thread, for every stage and about 20 times a second. If it raises, or on Ctrl-C, the
    run stops and keeps its finished work.
    """
    if threads is not None and not 1 <= threads <= 4096:
        raise ValueError(f"threads must be from 1 to 4096, not {threads}")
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


def solve(
    position: str,
    to_move: Mover,
    tablebase: Tablebase | None = None,
    *,
    max_nodes: int | None = None,
) -> Solution:
    """Searches a Domineering position of up to 128 squares. Past `max_nodes`, raises LimitError."""
    tables = None if tablebase is None else tablebase._tables
    return Solution(*_native.solve(position, to_move, tables, max_nodes))
