"""A program means what it means in CPython, or is refused before its first step."""

import pytest

from surefoot.programs.functions import SIGNATURES
from surefoot.programs.prelude import OURS, prelude
from surefoot.programs.sandbox import Call, Finished, Sandbox
from surefoot.programs.source import Source

IMPORTS = "import collections, csv, datetime, itertools, json, math, re, time\nfrom collections import Counter, defaultdict\nfrom decimal import Decimal"
DROP = "def drop(name):\n    click(name)\n    return name == 'b'\n"

STEPS = [
    "any(drop(r) for r in 'abc'), all(not drop(r) for r in 'abc'), next(r for r in 'abc' if drop(r))",
    "def outer(r): return drop(r)\nact = outer\nany(act(r) for r in 'abc')",
    "def first(f): return next((r for r in 'abc' if f(r)), None)\nfirst(drop), first(exists), first(click)",
    "for r in (r for r in 'abc' if exists(r)):\n    click(r)\n    break\nr",
    "g = (drop(r) for r in 'abc')\nclick('before')\nnext(g), list(g), list(g)",
    "g = (drop(r) for r in 'abc')\nbool(g)",
    "any(drop(y) for x in ['xa', '', 'bc', 'z'] if drop(x) or x for y in x if exists(y) or True)",
    "any(any(drop(y) for y in x) for x in (r * 2 for r in 'abc'))",
    "any(\n    drop(a)  # é (\n    for a, (b, *c) in [('é', 'xy'), ('b', 'z'), ('c', 'z')]\n    if a\n)",
    "any((m := drop(r)) and m for r in 'abc')",
    "f\"é {any(drop(r) for r in 'abc')} {sum(1 for r in 'ab')}\"",
    "list(drop(r) for r in 'abc'), sum(drop(r) for r in 'ab'), '-'.join(r for r in 'abc' if drop(r))",
    "list(map(click, 'ab')), list(filter(exists, 'abc')), any(map(drop, 'abc')), next(filter(drop, 'abc'))",
    "map(click, 'ab')\nlen(set(map(drop, 'ab'))), dict(zip('ab', map(drop, 'abc'))), Counter(map(drop, 'abc'))[False]",
    "sorted('abc', key=exists), sorted('abc', key=lambda r: drop(r), reverse=True), sorted(map(drop, 'ba'))",
    "min('abc', key=drop), max('a', 'b', key=exists), max([], key=drop, default=0), max(map(drop, 'ab'))",
    "names = list('bac')\nnames.sort(key=drop)\nnames",
    "for n, hit in enumerate((drop(r) for r in 'abc'), 1):\n    if hit: break\nn",
    "a, b = map(drop, 'ab')\nfound = [a, *map(drop, 'c')]\nfound += map(drop, 'd')\nfound.extend(map(drop, 'e'))\nfound",
    "list(itertools.islice([drop(r) for r in 'ab'], 1)), list(itertools.chain(r for r in [drop('a')]))",
    "url = 'a'\nrows = ['a']\nurl in rows, list(itertools.chain(rows)), 'a' in (url + r for r in rows)",
    "re.sub('[ab]', lambda m: str(drop(m.group())), 'abc')",
    "next = list = iter = len = type = 0\nany(drop(r) for r in sorted('cba', key=str)), re.sub('a', r'\\n', 'a')",
    "def any(items): return 'mine'\nany(drop(r) for r in 'abc')",
]
VALUES = r"""
any(1 / x for x in [1, 0]), next(zip(itertools.count(), "a")), next(reversed([1, 2])), list(zip("ab", "cd", strict=True))
[(list(g), list(g)) for g in [(x for x in "a"), zip("a", "b"), enumerate("a"), reversed("a")]]
[seen.extend(x for x in "abab" if x not in seen) or seen for seen in [[]]]
[c.update(x for x in "aab") or dict(c) for c in [Counter()]], [d.update(zip("a", "b"), c=1) or d for d in [{}]]
[[a.remove(x) for _, x in enumerate(a)] and a for a in [[1, 2, 3]]]
re.sub("a", r"\n", "bab"), re.sub("a", r"\t\\x\.\0\101", "bab"), re.compile("a").sub(r"\n", "bab")
re.sub("(a)", r"\1x\g<1>0\g<0>", "bab"), re.sub("(?P<n>a)|c", r"[\g<n>$1]", "bac"), re.sub("a", "$0", "a")
re.sub("x*", "-", "abxd"), re.sub(".*", "x", "ab"), re.sub(r"\s*", "", "a b"), re.subn("a", "b", "aAa", 2, re.I)
re.findall(r"\w+", "é a", re.ASCII), re.findall(r"(?a)\d+", "١٢ 3"), re.findall(r"[^\W\d]+|\s\S|\b.", "é a1 _", re.A)
re.findall("a$", "a\n"), re.match(r"^\d+$", "12\n").span(), re.findall("[$]\\$$", "$$\n"), re.findall("$", "a\nb\n", re.M)
re.findall(r"\d*", "a12b"), re.findall("(a)?(b)?", "abc"), re.split(r"\s*", "a b"), re.split("(,)|;", "a,b;c")
next(re.finditer("a", "ba")).span(), re.search(re.compile("b"), "éb").span(), isinstance(re.compile("a"), re.Pattern)
re.escape("a-b c&é"), re.fullmatch("a|ab", "ab").group()
round(2.5), round(2.675, 2), round(-0.5), round(1250, -2), round(Decimal("2.665"), 2), -7 // 2, -7.5 % 2, 2**70
Decimal("1.10") + Decimal("2.205"), Decimal(1) / 3, Decimal(-7) // 2, f"{Decimal('1234.565'):,.2f}"
f"{1234.5:,.2f} {0.5:.0%} {5:03d} {'a':*^5} {1e16} {1e-5} {True:>5}", "%5.2f %r %05d" % (1.005, "a", 3)
"they're 1st".title(), "ß".upper(), "ΑΣ".lower(), "a\u2028c\rd".splitlines(), "a\xa0b".split(), "-5".zfill(4)
sorted(["b", "A", "é"]), sorted([(1, "b"), (1, "a")], key=lambda x: x[0], reverse=True), max([1, 1.0]), min("ab", key=len)
json.dumps({"a": [1.0, None, "é😀", 1e22], 1: 2}), json.loads('{"a": 1.10, "b": 12345678901234567890123}')
list(csv.reader(['a,"b ""c"" d", e', ""])), list(csv.DictReader(line for line in ["a,b", "1", "1,2,3"]))
datetime.datetime.strptime("1/2/2024", "%m/%d/%Y"), datetime.datetime.strptime("1/2/69 1:05 pm", "%m/%d/%y %I:%M %p")
datetime.datetime.strptime("0024", "%Y").year, time.strptime("2024", "%Y").tm_year, str(datetime.timedelta(-1, 5))
""".strip().split("\n")
STATEMENTS = [
    "import re as regex\nregex.sub('a', r'\\n', 'a'), regex.subn('a', '', 'a')",
    "from re import sub, findall as every, A\nsub('a', r'\\n', 'a'), every(r'\\w', 'é', A)",
    "re = 'a b'\nre.split()",
    "d = {'a': 2, 'b': 1}\nmin(d, key=d.get), list(map(d.get, 'bz')), sorted('Ba', key=str.lower)",
    "g = (1 / x for x in [1, 2] if x)\n[next(g), next(g), next(g, None), next(g, None)], [x for x in [[]] if any(y for y in x)]",
    "n = [1]\nf'{sum(n)=} {list(n) = }'",
]
ERRORS = [
    're.sub("(a)", r"\\2", "bab")',
    're.sub("a", r"\\q", "bab")',
    'datetime.datetime.strptime("1/2/24", "%m/%d/%Y")',
    'from datetime import datetime as d\nlist(map(d.strptime, ["1/2/24"], ["%m/%d/%Y"]))',
    'from time import strptime\nstrptime("1/2/24", "%m/%d/%Y")',
    'datetime.datetime.strptime(" 2024", "%Y")',
    "len(x for x in 'a')",
    "list(zip('a', 'bc', strict=True))",
    "max([], key=len)",
]


def in_cpython(code):
    calls = []

    def function(name):
        return lambda target: calls.append((name, target)) or answer(name, target)

    names = {name: function(name) for name in ("click", "exists")}
    before, _, last = as_lines(code).rpartition("\n")
    exec(f"{IMPORTS}\n{before}", names)
    return eval(last, names), calls


def answer(name, target):
    return target != "a" if name == "exists" else None


def as_lines(code):
    """The last line gives the repr of the last expression, which may have taken several."""
    if code.endswith("\n)"):
        return f"{DROP}last = {code}\nrepr(last)"
    before, _, last = code.rpartition("\n")
    return f"{DROP}{before}\nrepr(({last}))"


async def in_sandbox(code):
    sandbox, source, calls = Sandbox(prelude(SIGNATURES)), Source(as_lines(code)), []

    async def runs(line):
        return isinstance(await sandbox.start(line, print), Finished)

    try:
        assert await source.fault(source.functions, runs) is None
        runnable = source.runnable(source.functions)
        assert runnable.count("\n") == source.text.count("\n")
        stop = await sandbox.start(runnable, print)
        while isinstance(stop, Call):
            calls.append((stop.name.removeprefix(OURS), *stop.args))
            stop = await sandbox.answer(answer(*calls[-1]))
    finally:
        await sandbox.close()
    return stop, calls


@pytest.mark.parametrize("code", [*STEPS, *VALUES, *STATEMENTS])
async def test_it_gives_the_same_value_by_the_same_calls(code):
    value, calls = in_cpython(code)
    assert await in_sandbox(code) == (Finished(value), calls)


@pytest.mark.parametrize("code", ERRORS)
async def test_it_raises_where_cpython_does(code):
    with pytest.raises(Exception, match=r"group|escape|match format|len|zip|empty"):
        in_cpython(code)
    stop, _ = await in_sandbox(code)
    assert stop.kind in ("ValueError", "TypeError", "IndexError")


@pytest.fixture
async def buttons(caller, site):
    await caller.open(site.page("".join(f"<button onclick=\"hit('{name}')\">{name}</button>" for name in "abc")))


async def test_a_generator_stops_early_through_a_function_of_an_earlier_program(program, site, buttons):
    await program(DROP)
    assert "True" in await program("any(drop(name) for name in 'abc')")
    assert site.hits == ["a", "b"]


async def test_quotes_of_a_newer_python_do_not_hide_a_generator(program, site, buttons):
    await program(DROP + 'print(f"{", ".join(["x"])}")\nany(drop(name) for name in "abc")')
    assert site.hits == ["a", "b"]


async def test_what_cannot_be_done_is_refused_before_the_first_step(program, site, buttons):
    await program(DROP + "act = drop\nlater = (drop(name) for name in 'abc')\nrows = ['a']")
    for code in (
        "list(itertools.takewhile(act, 'abc'))",
        "list(itertools.islice(later, 1))",
        "from itertools import islice\nlist(islice(map(click, 'abc'), 1))",
        "True in (drop(name) for name in 'abc')",
        "defaultdict(lambda: url())[0]",
        "any((last := name) for name in 'abc')\nlast",
    ):
        reply = await program(f"click('c')\n{code}")
        assert reply.value.problem.state == "invalid" and ("loop" in reply or "any()" in reply), code
    assert site.hits == []
    assert await program("print('a' in rows, list(itertools.chain(rows)))") == "True ['a']"


async def test_what_only_running_shows_is_explained(program, buttons):
    reply = await program("def first(items): return list(itertools.islice(items, 1))\nfirst(map(exists, 'ab'))")
    assert reply.is_error and "exists() cannot be called from inside a builtin here. Write a loop" in reply
