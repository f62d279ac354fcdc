"""One form for Chinese in its traditional and its simplified script."""

import re
from collections.abc import Callable
from functools import cache

_IDEOGRAPH = re.compile("[\u3400-\u9fff\U00020000-\U0003134f]")


def simplified(text: str) -> str:
    """The text in simplified characters, at the same length. It is for comparing, not showing.

    Each character is converted alone, so that a name is the same in every sentence.
    """
    return _IDEOGRAPH.sub(lambda match: _character(match[0]), text)


@cache
def _character(written: str) -> str:
    simpler = _converter()(written)
    # A few characters simplify to one that simplifies again.
    return _converter()(simpler) if len(simpler) == 1 else written


@cache
def _converter() -> Callable[[str], str]:
    from opencc import OpenCC

    convert: Callable[[str], str] = OpenCC("t2s").convert
    return convert
