"""Long jobs. They let go of the GIL, and Ctrl-C stops them."""

from collections.abc import Callable
from dataclasses import dataclass

from . import _native
from ._tablebase import Folder, Game, Player, Tablebase, folder_or_default


def generate(
    tables: Folder | None = None,
    *,
    cells: int = 14,
    game: Game = "domineering",
    threads: int | None = None,
    progress: Callable[[str, int, int], object] | None = None,
) -> Tablebase:
    """Builds the tables of all regions up to `cells` cells, and opens them.

    It extends or resumes what is in the folder. `progress(stage, done, total)` is called on the
    calling thread, for every stage and about 20 times a second. If it raises, or on Ctrl-C, the
    run stops and keeps its finished work.
    """
    if threads is not None and not 1 <= threads <= 4096:
        raise ValueError(f"threads must be from 1 to 4096, not {threads}")
    _native.generate(folder_or_default(tables), game, cells, threads or 0, progress)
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
    to_move: Player,
    tablebase: Tablebase | None = None,
    *,
    max_nodes: int | None = None,
) -> Solution:
    """Searches a Domineering position of up to 128 squares. Past `max_nodes`, raises LimitError."""
    tables = None if tablebase is None else tablebase._tables
    return Solution(*_native.solve(position, to_move, tables, max_nodes))
