"""The benchmarks, run: `pairs` compares the methods on labelled pairs, `graphs` scores `build` and `attach`."""

from dataclasses import dataclass, field


@dataclass
class Table:
    title: str
    header: list[str]
    rows: list[list[str | float | None]]
    notes: list[str] = field(default_factory=list)
