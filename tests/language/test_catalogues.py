"""The sentences in the code, and the translations that we ship."""

import ast
import io
import re
from gettext import c2py

import pytest
from babel.messages.pofile import read_po

from mcp_npc_tasks.language import SHIPPED, Language, shipped
from mcp_npc_tasks.locale.packs import to_translate
from mcp_npc_tasks.locale.po import entries
from mcp_npc_tasks.locale.refresh import refreshed
from mcp_npc_tasks.readers.pack import TEMPLATE
from mcp_npc_tasks.readers.translations import faults_of
from mcp_npc_tasks.world.load import load_world

PACKAGE = SHIPPED.parent
FILES = sorted(SHIPPED.glob("*/*.po"))
# Chinese with a full stop, or a run of it that is longer than any word or heading.
CHINESE_SENTENCE = re.compile(r"[一-鿿] ?[。？！…]|[一-鿿]{8}|[一-鿿]，[一-鿿]")


def test_the_catalogues_are_current():
    stale = [path.name for path, text in refreshed() if path.read_text(encoding="utf-8") != text]
    assert not stale, "run: python -m mcp_npc_tasks.locale.refresh"


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_every_sentence_is_translated_with_its_placeholders(path):
    text, language = path.read_text(encoding="utf-8"), Language(path.stem)
    read = [entry for entry in entries(text) if entry.key]
    assert [
        (entry.key, *faults) for entry in read if (faults := [*faults_of(language, entry)])
    ] == []
    catalog = read_po(io.StringIO(text))
    by_babel, form = [m.string for m in catalog if m.id], c2py(catalog.plural_expr)
    assert all(language.plurals[form(n)] == language.locale.plural_form(n) for n in range(200))
    assert [[s] if isinstance(s, str) else [*s] for s in by_babel] == [e.forms for e in read]


def test_no_chinese_sentence_stands_in_the_code():
    found = []
    for path in PACKAGE.rglob("*"):
        if path.suffix == ".py":
            nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
            texts = [n.value for n in nodes if isinstance(getattr(n, "value", None), str)]
            texts = [text for text in texts if not re.search(r"\||\[.*\]", text)]  # patterns
        elif path.suffix in (".js", ".html"):
            texts = path.read_text(encoding="utf-8").splitlines()
        else:
            continue
        found += [(path.name, text) for text in texts if CHINESE_SENTENCE.search(text)]
    assert found == []


def test_no_sentence_is_built_before_it_is_looked_up_or_lacks_a_value():
    wrong = []
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Call(ast.Name("say" | "tell") | ast.Attribute(attr="say" | "tell"), args):
                    if ast.unparse(node.func) == "chat.tell":
                        continue
                    given = {keyword.arg for keyword in node.keywords}
                    texts = [arg.value for arg in args[:2] if isinstance(arg, ast.Constant)]
                    needed = set(re.findall(r"\{(\w+)", "".join(map(str, texts))))
                    needed |= {"count"} if len(args) == 2 else set()
                    if isinstance(args[0], ast.JoinedStr) or (None not in given and needed - given):
                        wrong.append(f"{path.name}:{node.lineno}")
    assert wrong == []


@pytest.mark.parametrize("language", [Language(path.stem) for path in SHIPPED.glob("player/*.po")])
def test_the_starter_pack_is_translated_into_every_shipped_language(language):
    world = load_world(TEMPLATE, language)
    done = {*world.language.own, *shipped("player", language.base), f"name|{world.name}"}
    assert not world.warnings
    assert {each.english for each in to_translate(world, language)} - done == set()
