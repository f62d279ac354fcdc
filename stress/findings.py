"""What a run counted, and what it found wrong."""

from collections import Counter
from dataclasses import dataclass, field

_LONGEST_EXAMPLE = 1500


@dataclass
class Findings:
    figures: Counter[str] = field(default_factory=Counter)
    failures: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)  # the first of each kind of failure

    def fail(self, kind: str, example: object) -> None:
        self.failures[kind] += 1
        text = str(example).encode(errors="backslashreplace").decode()
        self.examples.setdefault(kind, text[:_LONGEST_EXAMPLE])

    def add(self, other: "Findings") -> None:
        self.figures.update(other.figures)
        self.failures.update(other.failures)
        self.examples = other.examples | self.examples

    def __str__(self) -> str:
        lines = [f"{count:>9,}  {name}" for name, count in sorted(self.figures.items())]
        for kind, count in self.failures.items():
            lines += [f"FAILED {count:,} times: {kind}", f"    {self.examples[kind]}"]
        return "\n".join([*lines, f"Failures: {self.failures.total():,}"])
