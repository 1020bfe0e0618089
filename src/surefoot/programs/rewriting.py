"""The insertions that make Monty do what a program says. Every line stays where it was."""

import ast
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from surefoot.programs.functions import SIGNATURES
from surefoot.programs.parsing import called, parse
from surefoot.programs.prelude import INSIDE, OURS, converter_for

RE_NAMES = {"compile", "search", "match", "fullmatch", "finditer", "findall", "split", "sub", "subn", "Pattern"}
"""What `inside/patterns.py` stands in for."""
_READ_WHOLE = {"list", "tuple", "set", "frozenset", "dict", "sum", "bytes"}
_IMPORTED = {"Counter", "deque", "fsum", "prod", "mean", "median"}
_READ_WHOLE_BY_METHOD = {
    *("join", "fromkeys", "writerow", "writerows", "subtract", "extendleft", *_IMPORTED),
    *("union", "intersection", "difference", "symmetric_difference", "issubset", "issuperset"),
    *("intersection_update", "difference_update"),
}
_READ_WHOLE_BY_US = {"sorted", "min", "max"}
_PLAIN = ast.Constant | ast.JoinedStr | ast.Starred
_CURSOR, _ITEM = f"{INSIDE}cursor", f"{INSIDE}item"
_SHOWN = re.compile(rb"\s*=")
"""What follows a field of an f-string whose own text is printed."""


@dataclass(frozen=True, slots=True)
class _Wrap:
    node: ast.expr | ast.stmt
    before: str
    after: str = ""
    within: bool = False
    """Whether it goes inside a generator's brackets, which may be those of a call too."""
    vital: bool = True
    """Whether the program could go wrong in silence without it."""


class Rewriting:
    def __init__(self, text: str, nodes: list[ast.AST], own: Collection[str]) -> None:
        self._text = text.encode(errors="replace")
        self._starts = [0, *(found.end() for found in re.finditer(b"\n", self._text))]
        self._own = own
        imports = [alias for node in nodes if isinstance(node, ast.Import) for alias in node.names]
        self._re = {"re", *(alias.asname for alias in imports if alias.name == "re")}
        self._quoted = {each for node in nodes if isinstance(node, ast.JoinedStr) for each in ast.walk(node)}
        fields = [node.value for node in nodes if isinstance(node, ast.FormattedValue)]
        shown = [field for field in fields if _SHOWN.match(self._text, self._span(field)[1])]
        self._shown = {each for field in shown for each in ast.walk(field)}
        self._eager: set[ast.AST] = set()
        self.lazy: list[ast.GeneratorExp] = []
        """The generators that may not be read to their end at once."""
        wraps = [wrap for node in nodes for wrap in self._wraps_for(node)]  # A node comes before those inside it.
        self._wraps = [wrap for wrap in wraps if self._is_placed(wrap.node)]
        self.misplaced = [wrap.node for wrap in wraps if wrap.vital and not self._is_placed(wrap.node)]
        """What needs an insertion, in a part of an f-string that is printed as it stands or cannot be located."""

    def text(self) -> str:
        insertions = []
        for order, wrap in enumerate(self._wraps):
            start, end = self._span(wrap.node)
            start, end = start + wrap.within, end - wrap.within
            insertions += [((start, 1, -end, order), wrap.before), ((end, 0, -start, -order), wrap.after)]
        pieces, at = [], 0
        for (place, *_), inserted in sorted(insertions):
            pieces += [self._text[at:place], inserted.encode()]
            at = place
        return b"".join([*pieces, self._text[at:]]).decode()

    def _span(self, node: ast.expr | ast.stmt) -> tuple[int, int]:
        last = min(node.end_lineno or node.lineno, len(self._starts))
        return self._starts[node.lineno - 1] + node.col_offset, self._starts[last - 1] + (node.end_col_offset or 0)

    def _is_placed(self, node: ast.expr | ast.stmt) -> bool:
        if node not in self._quoted:
            return True
        if node in self._shown:
            return False
        start, end = self._span(node)
        text = self._text[start:end].decode(errors="replace")
        there, meant = parse(f"_ = ({text})"), f"_ = {ast.unparse(node)}"
        same = isinstance(there, ast.Module) and ast.unparse(there).replace('"', "'") == meant.replace('"', "'")
        return same and (text[0] == "(" or not isinstance(node, ast.GeneratorExp))

    def _wraps_for(self, node: ast.AST) -> Iterator[_Wrap]:
        match node:
            case ast.Call():
                yield from self._call(node)
            case ast.GeneratorExp() if node not in self._eager:
                yield from self._generator(node)
            case ast.Starred(value=value, ctx=ast.Load()) | ast.Assign(targets=[ast.Tuple() | ast.List()], value=value):
                yield from self._whole(value)
            case ast.AugAssign(op=ast.Add(), value=ast.Name() | ast.Call() | ast.GeneratorExp() as value):
                yield from self._whole(value)
            case ast.Attribute(value=ast.Name(id=name) as owner) if name in self._re and node.attr in RE_NAMES:
                yield _through("re_module", owner)
            case ast.Attribute(attr="strptime", ctx=ast.Load()):
                yield _through("date_reader", node.value)
            case ast.ImportFrom(module="re" | "time"):
                for alias in node.names:
                    name = alias.asname or alias.name
                    if alias.name in RE_NAMES:
                        yield _Wrap(node, "", f"; {name} = {INSIDE}RE.{alias.name}")
                    elif alias.name == "strptime":
                        yield _Wrap(node, "", f"; {name} = {INSIDE}TIME.strptime")

    def _call(self, call: ast.Call) -> Iterator[_Wrap]:
        name = "" if called(call) in self._own else called(call)
        method = call.func.attr if isinstance(call.func, ast.Attribute) else ""
        keys = [keyword.value for keyword in call.keywords if keyword.arg == "key"]
        for function in call.args[:1] if name in ("map", "filter") else keys:
            match function:  # Monty's builtin methods can be called, but not passed on.
                case ast.Attribute(value=ast.Name(id="str"), attr=unbound):
                    yield _Wrap(function, f"(lambda {_ITEM}: {_ITEM}.{unbound}() if True else ", ")", vital=False)
                case ast.Attribute(value=ast.Name(), attr="get" | "count" | "index"):
                    yield _Wrap(function, f"(lambda *{_ITEM}: ", f"(*{_ITEM}))", vital=False)
        if name in SIGNATURES:
            yield _Wrap(call.func, OURS, vital=False)
            for given in [*call.args, *(keyword.value for keyword in call.keywords)]:
                if isinstance(given, ast.GeneratorExp):
                    self._eager.add(given)
                    yield _Wrap(given, f"{converter_for(name)}([", "])", within=True, vital=False)
                elif not isinstance(given, _PLAIN):
                    yield _Wrap(given, f"{converter_for(name)}((", "))", vital=False)
        elif name in _READ_WHOLE or called(call) in _IMPORTED or method in _READ_WHOLE_BY_METHOD:
            for given in call.args[:1]:
                yield from self._whole(given)
        elif name in _READ_WHOLE_BY_US and len(call.args) == 1 and not call.keywords:
            self._eager.add(call.args[0])
        elif isinstance(call.func, ast.Attribute) and method in ("sort", "extend", "update"):
            yield _through("collection", call.func.value, vital=False)

    def _whole(self, value: ast.expr) -> Iterator[_Wrap]:
        if isinstance(value, ast.GeneratorExp):
            self._eager.add(value)
        elif not isinstance(value, _PLAIN | ast.List | ast.Tuple | ast.ListComp):
            yield _through("whole", value, vital=False)

    def _generator(self, node: ast.GeneratorExp) -> Iterator[_Wrap]:
        self.lazy.append(node)
        if len(node.generators) == 1:
            yield _Wrap(node, f"{INSIDE}simple_generator(lambda {_ITEM}, {_CURSOR}=None: [", "])", within=True)
            yield _Wrap(node.generators[0].iter, f"([{_ITEM}] if {_CURSOR} is None else {_CURSOR}((", ")))")
            return
        yield _Wrap(node, f"{INSIDE}Generator(lambda {_CURSOR}: [", "])", within=True)
        for depth, clause in enumerate(node.generators):
            yield _Wrap(clause.iter, f"({_CURSOR}.held({depth}) or {_CURSOR}.enter((", ")))")
            for condition in clause.ifs:
                yield _Wrap(condition, f"({_CURSOR}.passed({depth}) or (", "))")


def _through(function: str, node: ast.expr, *, vital: bool = True) -> _Wrap:
    return _Wrap(node, f"{INSIDE}{function}((", "))", vital=vital)
