#!/usr/bin/env python3
"""Prints the tables of docs/results.md and draws its pictures, from Domineering region tables."""

import argparse
import json
import subprocess
from pathlib import Path
from typing import Any

Record = dict[str, Any]
FAMILIES = ("nimber", "up", "tiny")


def table(header: str, rows: list[list[object]]) -> None:
    print(f"| {header} |\n|{'--:|' * (header.count('|') + 1)}")
    for row in rows:
        cells = (f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row)
        print("|", " | ".join(cell.replace("|", "\\|") for cell in cells), "|")
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables")
    parser.add_argument("--domtb", default="target/release/domtb")
    parser.add_argument("--images", type=Path, default=Path("docs/images"))
    options = parser.parse_args()

    def run(*words: str, lines: str = "") -> str:
        command = [options.domtb, *words, "--tables", options.tables, "--left", "vertical"]
        return subprocess.check_output(command, input=lines, text=True)

    def ask(*words: str) -> list[Record]:
        return [json.loads(line) for line in run(*words, "--format", "json").splitlines()]

    def draw(name: str, records: list[Record]) -> None:
        lines = "\n".join(record["position"] for record in records)
        picture = run("draw", "--sheet", "--input", "lines", lines=lines)
        (options.images / f"{name}.svg").write_text(picture, encoding="utf-8")

    def shown(record: Record) -> list[object]:
        return [record["position"].count("."), f"`{record['value']}`", f"`{record['position']}`"]

    stand_ins: list[list[object]] = []

    def check_reach(record: Record, name: str, *conditions: str) -> None:
        if not ask("reach", record["position"])[0]["reachable"]:
            found = ask("find", "--reachable", "--limit", "1", *conditions)
            cells, _, position = shown(record)
            stand_ins.append([cells, name, position, shown(found[0])[2] if found else "none"])

    census = ask("stats")
    table(
        "cells | shapes | free shapes | L, and R | N | P | numbers | values",
        [
            [size[field] for field in ("cells", "shapes", "free_shapes")]
            + [size["outcomes"][outcome] for outcome in "LNP"]
            + [size["numbers"], size["distinct_values"]]
            for size in census
        ],
    )

    rows, hottest = [], []
    for size in census:
        cells, temperature = size["cells"], size["max_temperature"]
        conditions = ["--cells", str(cells), f"--min-temperature={temperature}"]
        found = ask("find", *conditions)
        check_reach(found[0], f"temperature {temperature}", *conditions)
        rows.append([cells, temperature, len(found), *shown(found[0])[1:]])
        hottest.append(found[0])
    table("cells | temperature | free shapes | the first one's value | position", rows)
    draw("hottest", hottest)

    rare: list[Record] = []
    for kind in FAMILIES:
        members = [it for it in ask("find", "--kind", kind, "--by", "value") if it["value"] != "0"]
        table("cells | value | position", [shown(record) for record in members])
        rare += members if kind != "tiny" else []
        for record in members:
            check_reach(record, f"`{record['value']}`", f"--value={record['value']}")
    draw("smallest", rare)
    table("cells | record | cannot arise | a smallest that can", stand_ins)


if __name__ == "__main__":
    main()
