"""Wording a sentence in a language.

Sentences stand in the code in English, and `locale/` has their translations. `say` words what a
player reads, and `tell` what only a model or a developer reads:

    world.say("Pay {gold:,} for {goods}?", gold=1200, goods=["rope", "salt"])
    world.tell("{count} turn waits.", "{count} turns wait.", count=2)

`{gold:,}` is a number as the language writes it, and a list is joined as the language joins one.
"verdict|hard" gives a word a context, which tells it from another that is spelt the same. A space
at either end stands for whatever the language puts between sentences.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NewType, Self

from mcp_npc_tasks.locale.po import Catalogue, entries

if TYPE_CHECKING:
    from babel import Locale

# A sentence that is written down before the language is known, for `say` or for `tell`.
Said = NewType("Said", str)
Told = NewType("Told", str)

Domain = Literal["player", "model"]

SHIPPED = Path(__file__).with_name("locale")
PLACEHOLDER = re.compile(r"\{(\w+)(:,|!r)?\}")
CONTEXT = re.compile(r"\A([a-z ]+)\|")
_TAG = re.compile(r"([a-z]{2,3})(?:-([a-z]{4}))?(?:-([a-z]{2}|\d{3}))?((?:-[a-z\d]{1,8}){0,3})")
NAME, TEXT = "name|", "text|"  # the contexts of a world's own names, and of its prose
_UNSPACED = ("zh", "ja", "yue")
_CATEGORIES = ("zero", "one", "two", "few", "many", "other")


class Speaker:
    """Anything that has a language can word a sentence in it."""

    __slots__ = ()

    if TYPE_CHECKING:

        @property
        def language(self) -> "Language": ...

    def say(self, english: str, plural: str = "", /, **values: Any) -> str:
        return self.language.word("player", english, plural, values)

    def tell(self, english: str, plural: str = "", /, **values: Any) -> str:
        return self.language.word("model", english, plural, values)

    def either(self, english: str, chinese: str) -> str:
        """Picks from a world's file that gives a text as `en` and as `zh`."""
        return chinese if self.language.base == "zh" else english

    def translated(self, own: str) -> str:
        """One of the world's own names or texts. `say`, `tell` and `listed` do this to values."""
        return self.language.content.get(own, own)

    def listed(self, names: Iterable[str]) -> str:
        """With the language's own comma, and neither "and" nor "or"."""
        comma: str = self.language.locale.list_patterns["standard"]["middle"].format("", "")
        return comma.join(map(self.translated, names))


class Language(str, Speaker):
    """A language tag in its usual spelling, such as "pt-BR", and a pack's translations into it."""

    EN: ClassVar["Language"]
    ZH: ClassVar["Language"]
    own: Catalogue = MappingProxyType({})  # the pack's, which overrules ours
    fallback: "Language | None" = None  # for a player's sentence that has no translation

    def __new__(cls, tag: str) -> Self:
        if not (parts := _TAG.fullmatch(tag.strip().lower().replace("_", "-"))):
            raise ValueError(f"{tag[:40]!r} is not a language tag, such as en, zh, de or pt-BR")
        base, script, region, rest = parts.groups("")
        spelt = "-".join(filter(None, [base, script.title(), region.upper()]))
        return super().__new__(cls, spelt + rest)

    @property
    def language(self) -> Self:
        return self

    def within(self, pack: Mapping["Language", Catalogue], native: "Language") -> Self:
        """This language in a world that has these catalogues, and is written in `native`."""
        bound, has_source = type(self)(self), self.base in ("en", native.base)
        # pt-BR serves pt-PT for want of better, but en-GB must not reword a game in plain en.
        tags = [tag for tag in pack if tag.base == self.base and not has_source]
        tags += [tag for tag in sorted(pack) if f"{self}-".startswith(f"{tag}-")]
        bound.own = {key: forms for tag in tags for key, forms in pack[tag].items()}
        bound.fallback = None if has_source else native.within(pack, native)
        return bound

    @cached_property
    def content(self) -> Mapping[str, str]:
        """Translations of the world's names and texts."""
        # Programs that ask for English or Chinese rely on names such as "gold" staying as they are.
        ours = shipped("player", self.base) if self.own or not self.has_prompts else {}
        both = (*ours.items(), *self.own.items())
        return {key[5:]: forms[0] for key, forms in both if key.startswith((NAME, TEXT))}

    @property
    def has_prompts(self) -> bool:
        """Whether a model is addressed in this language. Otherwise it is in English."""
        return self.base in ("en", "zh")

    @cached_property
    def base(self) -> str:
        return self.partition("-")[0]

    @property
    def gap(self) -> str:
        """What stands between two sentences."""
        return "" if self.base in _UNSPACED else " "

    @cached_property
    def locale(self) -> "Locale":
        """The nearest that CLDR knows, or English."""
        from babel import Locale, localedata

        parts = self.split("-")
        names = ("_".join(parts[:length]) for length in range(len(parts), 0, -1))
        return Locale.parse(next(filter(localedata.exists, names), "en"))

    @cached_property
    def plurals(self) -> list[str]:
        """CLDR's categories of whole numbers, in the order of a PO file's forms."""
        return sorted(set(map(self.locale.plural_form, range(200))), key=_CATEGORIES.index)

    @property
    def every_plural(self) -> list[str]:
        """The same with those of fractions and millions, for which some editors add forms."""
        return sorted({*self.locale.plural_form.tags, "other"}, key=_CATEGORIES.index)

    def word(self, domain: Domain, english: str, plural: str, values: Mapping[str, Any]) -> str:
        count = values["count"] if plural else 1
        if text := self._translation(domain, english.strip(" "), count):
            text = self.gap * (english[0] == " ") + text + self.gap * (english[-1] == " ")
        else:
            text = CONTEXT.sub("", english if count == 1 else plural)
        return self.filled(text, values) if values else text

    def filled(self, text: str, values: Mapping[str, Any]) -> str:
        return PLACEHOLDER.sub(lambda found: self._filled(found, values), text)

    def _translation(self, domain: Domain, key: str, count: int) -> str | None:
        forms = (domain == "player" and self.own.get(key)) or shipped(domain, self.base).get(key)
        if not forms:
            fallback = self.fallback if domain == "player" else None
            return fallback and fallback._translation(domain, key, count)
        if len(forms) == 1:
            return forms[0]
        categories = self.plurals if len(forms) == len(self.plurals) else self.every_plural
        return dict(zip(categories, forms, strict=True)).get(
            self.locale.plural_form(count), forms[-1]
        )

    def _filled(self, placeholder: re.Match[str], values: Mapping[str, Any]) -> str:
        """Not `str.format`, which would let a translation reach into a value."""
        name, style = placeholder.groups()
        value = values.get(name, placeholder[0])
        if isinstance(value, list):
            return self.listed(value)
        if style == ":," and isinstance(value, int):
            return self.number(value)
        text = self.translated(str(value))
        return repr(text) if style == "!r" else text

    def number(self, value: int) -> str:
        from babel.numbers import format_decimal

        return format_decimal(value, locale=self.locale)


Language.EN, Language.ZH = Language("en"), Language("zh")


@cache
def shipped(domain: Domain, base: str) -> Catalogue:
    """Our own translations. A language has one file, whatever its region."""
    files = (path for path in (SHIPPED / domain).glob("*.po") if Language(path.stem).base == base)
    read = (entry for path in files for entry in entries(path.read_text(encoding="utf-8")))
    return {entry.key: entry.forms for entry in read if entry.key and all(entry.forms)}
