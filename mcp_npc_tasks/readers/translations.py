"""Reading a pack's locale/*.po. An entry with a fault is left out, and the game goes on."""

import codecs
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from mcp_npc_tasks.language import NAME, PLACEHOLDER, Language
from mcp_npc_tasks.locale.po import Catalogue, Entry, entries
from mcp_npc_tasks.world.faults import Fault, Unreadable, quoted
from mcp_npc_tasks.world.model import MAX_NAME_LENGTH, World
from mcp_npc_tasks.world.names import Index, fold

FOLDER = "locale"
_MOST_BYTES = 2**24
_BRACED = re.compile(r"\{[^{}]*\}")
_CHARSET = re.compile(rb"charset=([\w-]+)", re.IGNORECASE)


def po_files(world: World) -> list[Path]:
    folders = (path for path in world.folder.iterdir() if path.name.lower() == FOLDER)
    files = (path for folder in folders for path in folder.glob("*.[pP][oO]"))
    return sorted(path for path in files if not path.name.startswith("."))


def with_translations(world: World) -> World:
    """The world with its catalogues, answering to its names in each of their languages."""
    faults: list[Fault] = []
    pack = {}
    for path in po_files(world):
        try:
            language = Language(path.stem)
            pack[language] = _catalogue(language, read_entries(path), path, faults)
        except ValueError as error:
            faults.append(Fault(f"{FOLDER}/{path.name}", "", str(error)))
    world = replace(
        world,
        language=world.language.within(pack, world.content_language),
        translations=pack,
        warnings=(*world.warnings, *faults),
    )
    if not (also := world.original_names):
        return world
    return replace(
        world,
        items=Index(world.items.values(), also),
        stages=Index(world.stages.values(), also),
        npcs=Index(world.npcs.values(), also),
        targets=Index(world.targets.values(), also),
    )


def renaming(world: World, names: Mapping[str, str]) -> World:
    """The world with these in place of its names' translations, for a script that looks them up."""
    language = world.language.within(world.translations, world.content_language)
    language.content = names
    return replace(world, language=language)


def read_entries(path: Path) -> list[Entry]:
    try:
        with path.open("rb") as file:
            raw = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise Unreadable(f"it cannot be read: {error.strerror}") from None
    if len(raw) > _MOST_BYTES:
        raise Unreadable(f"it is larger than {_MOST_BYTES >> 20} MB; is it a PO file?")
    is_wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    declared = (found.decode() for found in _CHARSET.findall(raw)[:1])
    for encoding in ["utf-16"] if is_wide else ["utf-8-sig", *declared]:
        try:
            if "\0" not in (text := raw.decode(encoding)):
                return [entry for entry in entries(text) if entry.key or entry.broken]
        except (UnicodeError, LookupError):
            continue
    raise Unreadable("it is not in the encoding that its header names; save it as UTF-8")


def _catalogue(language: Language, read: list[Entry], path: Path, faults: list[Fault]) -> Catalogue:
    catalogue, names = {}, dict[str, str]()
    for entry in read:
        if not entry.broken and (entry.obsolete or entry.fuzzy or not "".join(entry.forms).strip()):
            continue
        cause = next(faults_of(language, entry), None)
        if not cause and entry.key.startswith(NAME):
            first = names.setdefault(fold(entry.forms[0]), name := entry.key.removeprefix(NAME))
            if fold(first) != fold(name):
                cause = f"{quoted(first)} has this name too; tell them apart"
        if cause:
            faults.append(
                Fault(f"{FOLDER}/{path.name}", f"line {entry.broken or entry.line}", cause)
            )
        else:
            catalogue[entry.key] = [form.strip(" ") for form in entry.forms]
    return catalogue


def faults_of(language: Language, entry: Entry) -> Iterator[str]:
    forms, source = entry.forms, entry.key + entry.plural
    if entry.broken:
        yield 'this is no line of a PO file; put the text in "quotes", and write \\" inside them'
    lengths = (len(language.plurals), len(language.every_plural)) if entry.plural else (1,)
    if len(forms) not in lengths or not all(map(str.strip, forms)):
        needed = f"a plural form for each of: {', '.join(language.plurals)}"
        yield f"{quoted(entry.key)} needs {needed if entry.plural else 'one msgstr'}"
    if entry.key.startswith(NAME) and not (
        len(forms[0]) <= MAX_NAME_LENGTH and forms[0].isprintable()
    ):
        yield f"a name is one line of at most {MAX_NAME_LENGTH} characters"
    slots = {found[1]: found[0] for found in PLACEHOLDER.finditer(source)}
    for form in forms:
        for braced in _BRACED.findall(form):
            if braced not in source and not (
                (own := PLACEHOLDER.match(braced)) and own[1] in slots
            ):
                known = ", ".join(slots.values()) or "none"
                yield f"{quoted(braced)} is no placeholder here; use {known}"
        # One of a language's plural forms may say "a day" for "{count} day".
        used = {name for name, _ in PLACEHOLDER.findall(form)} | (
            {"count"} if entry.plural else set()
        )
        for name in slots.keys() - used:
            yield f"the placeholder {slots[name]} is missing"
