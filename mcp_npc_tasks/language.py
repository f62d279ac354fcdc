"""The languages that replies are written in."""

from enum import StrEnum
from typing import NamedTuple


class Text(NamedTuple):
    """Both wordings, kept until the language is known. `say(*text)` picks one."""

    en: str
    zh: str


class Language(StrEnum):
    EN = "en"
    ZH = "zh"

    def say(self, english: str, chinese: str) -> str:
        """Picks a wording. Both stand where they are used, so neither can go missing."""
        return chinese if self is Language.ZH else english
