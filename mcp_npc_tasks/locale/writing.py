"""Writing a PO file: sorted, unwrapped and with no line numbers, so that changes seldom meet."""

import re
from collections.abc import Iterable, Mapping
from gettext import c2py
from io import BytesIO

from babel.messages import Catalog, Message
from babel.messages.pofile import write_po
from babel.plural import PluralRule, to_gettext

from mcp_npc_tasks.language import CONTEXT, PLACEHOLDER, Language
from mcp_npc_tasks.locale.po import Entry
from mcp_npc_tasks.locale.sources import Sentence

# Dates and credits would change every time.
_UNSTEADY = re.compile(r'\A(#.*\n)+|^"(Project|Report|POT?-|Last-|Language-T|Generated).*\n', re.M)


def po_text(language: Language, wanted: Iterable[Sentence], known: Mapping[str, Entry]) -> str:
    """An entry for each sentence. What is `known` and not wanted is kept at the end, obsolete."""
    catalog = _catalog(language)
    by_english: dict[str, list[Sentence]] = {}
    for each in wanted:
        by_english.setdefault(each.english, []).append(each)
    for english, uses in sorted(by_english.items()):
        plural = max(each.plural for each in uses)
        message = _message(language, english, plural, known.get(english, Entry()), catalog)
        if places := [*filter(None, dict.fromkeys(each.place for each in uses))]:
            slots = dict.fromkeys(found[0] for found in PLACEHOLDER.finditer(english + plural))
            filled = [f"The game fills in {', '.join(slots)}: keep the braces and what is in them."]
            message.auto_comments = places[:3] + filled * bool(slots)
        catalog[message.id] = message
    for key, entry in known.items():
        if key not in by_english and any(entry.forms):
            catalog.obsolete[key] = _message(language, key, entry.plural, entry, catalog)
    write_po(written := BytesIO(), catalog, width=0)
    return _UNSTEADY.sub("", written.getvalue().decode()).rstrip() + "\n"


def _catalog(language: Language) -> Catalog:
    """With gettext's usual plural rule where that agrees with CLDR, or else CLDR's own."""
    catalog, category = Catalog(language.locale, fuzzy=False), language.locale.plural_form
    usual = c2py(catalog.plural_expr)
    if any(usual(n) != language.plurals.index(category(n)) for n in range(200)):
        # The rule for millions needs an exponent, which gettext has no word for.
        rules = {tag: rule for tag, rule in category.rules.items() if tag in language.plurals}
        catalog.mime_headers = [("Plural-Forms", to_gettext(PluralRule(rules)))]
    return catalog


def _message(language: Language, key: str, plural: str, entry: Entry, catalog: Catalog) -> Message:
    *context, english = CONTEXT.split(key)
    forms = entry.forms or [""]
    if len(forms) == len(language.every_plural) > catalog.num_plurals:
        by_category = dict(zip(language.every_plural, forms, strict=True))
        forms = [by_category[category] for category in language.plurals]
    message = Message(
        (english, plural) if plural else english,
        tuple(forms) if plural else forms[0],
        context=context[-1] if context else None,
        user_comments=entry.notes,
    )
    message.flags = {"fuzzy"} if entry.fuzzy else set()
    return message
