"""Compiles a solution for karel_server.py, with probes if asked.

Usage: karel_prepare.py SOLUTION CODE plain|coverage

Prints JSON: whether an imported library is missing, and each probe's kind and lines.
"""

from __future__ import annotations

import ast
import importlib.util
import json
import marshal
import os
import sys

OPERATORS = {ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}


class Probes(ast.NodeTransformer):
    """Puts a probe at the start of each basic block, and around each comparison."""

    def __init__(self) -> None:
        self.sites: list[tuple[bool, list[int]]] = []

    def call(self, function: str, at: ast.AST, lines: list[int], *arguments: ast.expr) -> ast.expr:
        cell = ast.Constant(2 * len(self.sites))
        self.sites.append((function == "_karel_block", lines))
        return ast.copy_location(ast.Call(ast.Name(function, ast.Load()), [cell, *arguments], []), at)

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        name = OPERATORS.get(type(node.ops[0])) if len(node.ops) == 1 else None
        if name is None:
            return self.call("_karel_test", node, [node.lineno], node)
        operator = ast.Attribute(ast.Name("_karel_operator", ast.Load()), name, ast.Load())
        return self.call("_karel_compare", node, [node.lineno], operator, node.left, node.comparators[0])

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        for field in ("body", "orelse", "finalbody"):
            if isinstance(getattr(node, field, None), list) and not isinstance(node, ast.Module):
                setattr(node, field, self.with_probes(getattr(node, field)))
        return node

    def with_probes(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        probed: list[ast.stmt] = []
        lines: list[int] | None = None
        for statement in statements:
            if lines is None:
                lines = []
                bit = ast.Constant(1 << (len(self.sites) * 0x9E3779B1 >> 27 & 31))
                probed.append(ast.copy_location(ast.Expr(self.call("_karel_block", statement, lines, bit)), statement))
            probed.append(statement)
            if hasattr(statement, "body") or hasattr(statement, "cases"):
                lines.append(statement.lineno)
                lines = None
            else:
                lines.extend(range(statement.lineno, (statement.end_lineno or statement.lineno) + 1))
        return probed

    def module(self, tree: ast.Module) -> ast.Module:
        self.visit(tree)
        # Nothing may stand before an import from __future__.
        is_future = [getattr(statement, "module", None) == "__future__" for statement in tree.body]
        start = max((index + 1 for index, found in enumerate(is_future) if found), default=0)
        tree.body[start:] = self.with_probes(tree.body[start:])
        return ast.fix_missing_locations(tree)


def list_libraries(tree: ast.Module, directory: str) -> list[str]:
    """The packages that the solution imports at its top level. Its own modules are not preloaded."""
    names = [alias.name for node in tree.body if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in tree.body if isinstance(node, ast.ImportFrom) and node.module]
    own = {entry.split(".")[0] for entry in os.listdir(directory)}
    packages = [name.split(".")[0] for name in names]
    return [package for package in packages if package not in own]


def main(solution: str, code: str, build: str) -> None:
    with open(solution, "rb") as source:
        tree = ast.parse(source.read(), solution)
    probes, libraries = Probes(), list_libraries(tree, os.path.dirname(solution))
    compiled = compile(probes.module(tree) if build == "coverage" else tree, solution, "exec", dont_inherit=True)
    with open(code, "wb") as file:
        marshal.dump((libraries, compiled), file)
    has_missing_library = any(name not in sys.modules and not importlib.util.find_spec(name) for name in libraries)
    print(json.dumps({"has_missing_library": has_missing_library, "probes": probes.sites}))


if __name__ == "__main__":
    sys.tracebacklimit = 0
    main(*sys.argv[1:])
