"""The parts of a program that a worker does for its first row only: those under `if once():`."""

import ast
from dataclasses import dataclass, field

from surefoot.programs.parsing import called


@dataclass(frozen=True, slots=True)
class Block:
    code: str
    """Of its program."""
    lines: range
    elsewhere: tuple[range, ...]
    """The lines of the functions that it may call."""

    def is_left_at(self, line: float) -> bool:
        return not any(each.start <= line < each.stop for each in (self.lines, *self.elsewhere))


@dataclass
class Once:
    """A part is done when the program has come out of it. One that stops half-way is only `begun`."""

    done: set[Block] = field(default_factory=set)
    begun: set[Block] = field(default_factory=set)

    def begin(self, block: Block) -> bool:
        first = block not in self.done and block not in self.begun
        if first:
            self.begun.add(block)
        return first

    def reach(self, code: str, line: float | None) -> None:
        left = {each for each in self.begun if line and each.code == code and each.is_left_at(line)}
        self.begun -= left
        self.done |= left


def blocks_in(code: str, nodes: list[ast.AST]) -> dict[int, Block]:
    """By the line of the call."""
    functions = [_lines(node) for node in nodes if isinstance(node, ast.FunctionDef | ast.Lambda)]
    return {
        call.lineno: Block(code, _lines(node), tuple(each for each in functions if node.lineno not in each))
        for node in nodes
        if isinstance(node, ast.If)
        for call in ast.walk(node.test)
        if isinstance(call, ast.Call) and called(call) == "once"
    }


def _lines(node: ast.stmt | ast.expr) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)
