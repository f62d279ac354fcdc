"""The ids that callers see, such as quest-7. The prefix keeps one kind from passing as another."""

import re


def reference(prefix: str, number: int) -> str:
    return f"{prefix}-{number}"


def number_of(prefix: str, text: str) -> int | None:
    """Takes the bare number too."""
    match = re.fullmatch(rf"(?:{prefix}-)?([0-9]{{1,15}})", text.strip().lower())
    return int(match[1]) if match else None
