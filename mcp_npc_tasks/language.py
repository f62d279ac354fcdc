"""The languages that replies are written in."""

from enum import StrEnum


class Language(StrEnum):
    EN = "en"
    ZH = "zh"

    def say(self, english: str, chinese: str) -> str:
        """Both wordings stand where they are used, so neither can go missing."""
        return chinese if self is Language.ZH else english
