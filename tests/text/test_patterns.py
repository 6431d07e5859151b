"""Before Python 3.11.5, as on Debian 12, `(?:ab)*+` keeps a part of its last, failed try. `(?>ab)*+` does not."""

import re
from importlib import import_module
from re import _parser

from tests.cli.helpers import ROOT

_SAFE = {"LITERAL", "NOT_LITERAL", "IN", "ANY", "ATOMIC_GROUP"}


def inside(value):
    yield value
    if isinstance(value, tuple | list | _parser.SubPattern):
        for part in value:
            yield from inside(part)


def is_unsafe(pattern):
    parts = inside(_parser.parse(pattern.pattern, pattern.flags))
    repeated = (one[1][2] for one in parts if type(one) is tuple and one and one[0] is _parser.POSSESSIVE_REPEAT)
    return any(len(body) > 1 or body[0][0].name not in _SAFE for body in repeated)


def test_no_pattern_repeats_a_plain_group_possessively():
    assert [is_unsafe(re.compile(one)) for one in ("x(y(?:ab)*+)?", "(?>ab)*+", "[ab]++")] == [True, False, False]
    source, found = ROOT / "src", []
    for path in source.rglob("*.py"):
        if re.search(r"[*+?}]\+", path.read_text(encoding="utf-8")):
            module = import_module(".".join(path.relative_to(source).with_suffix("").parts))
            found += [one for one in inside(list(vars(module).values())) if isinstance(one, re.Pattern)]
    assert len(found) > 30
    assert [one.pattern for one in found if is_unsafe(one)] == []
