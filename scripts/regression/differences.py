"""Where two JSON values differ."""

from collections.abc import Iterator
from itertools import zip_longest
from os.path import commonprefix

ABSENT = ...
WIDTH = 160


def differences(old: object, new: object, path: str = "") -> Iterator[str]:
    """Strict: 1 is not 1.0, 0.0 is not -0.0, and keys have an order."""
    if isinstance(old, dict) and isinstance(new, dict):
        if old.keys() == new.keys() and list(old) != list(new):
            yield f"{path}: the keys are in another order"
        for key in old | new:
            inner = f"{path}.{key}" if path else key
            yield from differences(old.get(key, ABSENT), new.get(key, ABSENT), inner)
    elif isinstance(old, list) and isinstance(new, list):
        for k, (before, after) in enumerate(zip_longest(old, new, fillvalue=ABSENT)):
            yield from differences(before, after, f"{path}[{k}]")
    elif repr(old) != repr(new):
        texts = ["absent" if value is ABSENT else repr(value) for value in (old, new)]
        start = max(0, len(commonprefix(texts)) - WIDTH // 2)
        yield f"{path}: " + " -> ".join(text[start : start + WIDTH] for text in texts)
