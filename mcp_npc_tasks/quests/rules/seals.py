"""A short digest of what was shown."""

import hashlib

from pydantic_core import to_json

_LENGTH = 8


def seal(*shown: object) -> str:
    return hashlib.sha256(to_json(shown)).hexdigest()[:_LENGTH]
