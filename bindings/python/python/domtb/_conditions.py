"""What `find`, `count` and `group` choose regions by."""

import re
from fractions import Fraction
from typing import Literal, TypedDict

from ._native import Value
from ._records import Outcome

Board = str | tuple[int, int]
Kind = Literal["number", "nimber", "infinitesimal", "hot", "switch", "tiny", "up", "all-small"]
Number = int | Fraction | str


class Conditions(TypedDict, total=False):
    """The options of `domtb find`. A pair is the least and the most, and either may be None."""

    cells: int | tuple[int | None, int | None] | None
    board: Board | None
    value: Value | Number | None
    outcome: Outcome | None
    kind: Kind | None
    temperature: Number | tuple[Number | None, Number | None] | None
    min_temperature: Number | None
    max_temperature: Number | None
    mean: Number | tuple[Number | None, Number | None] | None
    reachable: bool
    distinct: bool
    all_orientations: bool
    hottest: int | None
    limit: int | None


def sides(board: Board | None) -> tuple[int, int] | None:
    """The rows and columns of "4x5" or (4, 5)."""
    if not isinstance(board, str):
        return board
    if not (match := re.fullmatch(r"\s*(\d+)\s*[xX\u00d7]\s*(\d+)\s*", board)):
        raise ValueError(f"board must be like '4x5', not {board!r}")
    return int(match[1]), int(match[2])


def _ends(
    name: str, given: Number | tuple[Number | None, Number | None] | None
) -> list[Value | None]:
    pair = given if isinstance(given, tuple | list) else (given, given)
    least, most = (None if end is None else Value(end) for end in pair)
    # A range that is back to front is a slip, and must not pass for a search without matches.
    if least is not None and most is not None and least > most:
        raise ValueError(f"the range of {name} from {least} to {most} ends before it starts")
    return [least, most]


def checked(given: Conditions) -> dict[str, object]:
    """Every condition, in the form that the compiled half takes."""
    if unknown := given.keys() - Conditions.__annotations__.keys():
        raise TypeError(f"{min(unknown)!r} is not a condition")
    bounds = (given.get("min_temperature"), given.get("max_temperature"))
    cells, temperature, value = given.get("cells"), given.get("temperature"), given.get("value")
    if temperature is not None and bounds != (None, None):
        raise ValueError("give temperature, or min_temperature and max_temperature, not both")
    if given.get("distinct") and given.get("all_orientations"):
        raise ValueError("give distinct or all_orientations, not both")
    _ends("cells", cells)
    return {
        **dict.fromkeys(["outcome", "kind", "hottest", "limit"]),
        **dict.fromkeys(["reachable", "distinct", "all_orientations"], False),
        **given,
        "cells": cells if isinstance(cells, tuple | list) else (cells, cells),
        "board": sides(given.get("board")),
        "value": None if value is None else Value(value),
        "temperature": _ends("temperatures", bounds if temperature is None else temperature),
        "mean": _ends("means", given.get("mean")),
    }
