#!/usr/bin/env python3
"""Checks domtb against a table of published results, and exits 1 if any differs.

The table is tab-separated, with the columns game, position, property and expected. A property is
value, temperature, outcome or nimber. Rows that neither the tables nor a short search reach are skipped.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

BEYOND_LIMITS = 3


class OutOfReach(Exception):
    """The answer needs larger tables or more time."""


@dataclass
class Domtb:
    program: str
    tables: str
    seconds: float

    def run(self, command: str, *arguments: str) -> str:
        line = [
            self.program,
            command,
            "--tables",
            self.tables,
            "--left",
            "vertical",
            "--quiet",
            *arguments,
        ]
        done = subprocess.run(line, capture_output=True, text=True, check=False)
        if done.returncode == BEYOND_LIMITS:
            raise OutOfReach
        if done.returncode != 0:
            raise ValueError(done.stderr.strip())
        return done.stdout

    def query(self, game: str, position: str, *options: str) -> Any:
        limits = ["--timeout", str(self.seconds), "--format", "json"]
        return json.loads(self.run("query", "--game", game, *limits, *options, "--", position))

    def disagreement(self, game: str, position: str, wanted: str, expected: str) -> str | None:
        """What domtb says, if that is not what is expected."""
        if wanted == "outcome":
            found = str(self.query(game, position, "--only", "outcomes")["outcome"])
            return None if found == expected else found
        if wanted not in ("value", "temperature", "nimber"):
            raise ValueError(f"unknown property {wanted}")
        found = str(self.query(game, position)[wanted])
        if wanted == "value":
            # Programs print options in different orders, so values are compared as games.
            relation = json.loads(self.run("compare", "--format", "json", "--", found, expected))
            return None if relation["relation"] == "=" else found
        return None if Fraction(found) == Fraction(expected) else found


def main() -> int:
    built = Path(__file__).resolve().parent.parent / "target/release/domtb"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--tables", default=os.environ.get("DOMTB_TABLES", "tables"))
    parser.add_argument("--domtb", default=os.environ.get("DOMTB", str(built)), help="the program")
    parser.add_argument(
        "--timeout", type=float, default=2, help="seconds for each search (default 2)"
    )
    parser.add_argument("--verbose", action="store_true", help="list the skipped rows too")
    options = parser.parse_args()
    domtb = Domtb(options.domtb, options.tables, options.timeout)
    counts: Counter[str] = Counter()
    try:
        with options.file.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
        for row in rows:
            game, position, wanted, expected = (
                row[key] for key in ("game", "position", "property", "expected")
            )
            try:
                found = domtb.disagreement(game, position, wanted, expected)
            except OutOfReach:
                counts["skipped"] += 1
                if options.verbose:
                    print(f"skipped: {game} {position} {wanted}", flush=True)
                continue
            except ValueError as error:
                found = f"an error ({error})"
            counts["checked"] += 1
            if found is not None:
                counts["wrong"] += 1
                print(
                    f"WRONG: {game} {position} {wanted}: expected {expected}, found {found}",
                    flush=True,
                )
    except OSError as error:
        parser.error(f"{error} (`cargo build --release` builds the program)")
    except KeyError as error:
        parser.error(f"{options.file} has no column {error}")
    print(f"checked {counts['checked']}, skipped {counts['skipped']}, wrong {counts['wrong']}")
    return 1 if counts["wrong"] or not counts["checked"] else 0


if __name__ == "__main__":
    sys.exit(main())
