"""Forks a warm Python for each execution of a solution. runner/src/os/linux/server.rs has the protocol.

Usage: karel_server.py REQUEST REPLY CODE SOLUTION [COVERAGE]

CODE is what karel_prepare.py wrote. Little is imported here, since each module makes a fork slower.
"""

from __future__ import annotations

import _io
import atexit
import builtins
import gc
import marshal
import os
import struct
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Callable

# The frames that stand between the interpreter and the solution's module, and would not in a fresh process.
EXTRA_DEPTH = 3


def serve(request: int, reply: int) -> None:
    """Returns in each fork, and never in the server."""
    layout = struct.Struct("=5q")
    os.write(reply, layout.pack(0, 0, 0, 1, -1))
    while os.read(request, 1):
        child = os.fork()
        if child == 0:
            os.close(request)
            os.close(reply)
            return
        _, status, usage = os.wait4(child, 0)
        microseconds = int((usage.ru_utime + usage.ru_stime) * 1e6)
        os.write(reply, layout.pack(status, microseconds, usage.ru_maxrss, not has_children(), -1))
    os._exit(0)


def has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def install_probes(descriptor: int) -> None:
    """Provides what karel_prepare.py makes the solution call. runner/assets/coverage.c has the table's layout."""
    import mmap
    import resource

    table = memoryview(mmap.mmap(descriptor, 0))
    header, cells = table[:24].cast("Q"), table[24:].cast("I")
    previous = 1

    def block(cell: int, bit: int) -> None:
        nonlocal previous
        cells[cell] += 1
        cells[cell + 1] |= previous
        previous = bit
        header[1] += 1
        if header[1] > header[0]:
            os._exit(0)

    def test(cell: int, outcome: object) -> object:
        cells[cell + 1] |= 1 if outcome is True else 2
        return outcome

    def compare(cell: int, operator: Callable[[object, object], object], left: object, right: object) -> object:
        if type(left) is not int or type(right) is not int:
            return test(cell, operator(left, right))
        cells[cell + 1] |= 1 << (min((left - right).bit_length(), 15) + (16 if left > right else 0))
        if cells[cell] < min(left, right) < 1 << 24:
            cells[cell] = min(left, right)
        return operator(left, right)

    def record_memory() -> None:
        # In coarse steps, since the exact figure differs from run to run.
        header[2] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 17 << 27

    import _operator

    vars(builtins).update(_karel_block=block, _karel_test=test, _karel_compare=compare, _karel_operator=_operator)
    atexit.register(record_memory)


def finish(status: int) -> None:
    """Does what an exit would that can be seen, without taking the interpreter apart."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    streams = [sys.stdout, sys.stderr, sys.__stdout__]
    streams += [value for value in vars(sys.modules["__main__"]).values() if isinstance(value, _io._IOBase)]
    for stream in streams:
        try:
            stream.flush()  # type: ignore[union-attr]
        except (AttributeError, OSError, ValueError):
            pass
    os._exit(status)


def run(code: CodeType, path: str) -> int:
    module = sys.modules["__main__"] = type(sys)("__main__")
    vars(module).update(__file__=path, __builtins__=builtins)
    try:
        exec(code, vars(module))  # noqa: S102
    except SystemExit as request:
        if request.code is None or isinstance(request.code, int):
            return (request.code or 0) & 255
        print(request.code, file=sys.stderr)
        return 1
    except BaseException:  # noqa: BLE001
        sys.excepthook(*sys.exc_info())
        return 1
    return 0


if __name__ == "__main__":
    # Kept alive once the solution has taken its name.
    server = sys.modules["__main__"]
    request, reply, code_path, solution, *coverage = sys.argv[1:]
    with open(code_path, "rb") as file:
        libraries, solution_code = marshal.load(file)
    sys.argv, sys.path[0] = [solution], os.path.dirname(os.path.realpath(solution))
    for library in libraries:
        try:
            __import__(library)
        except ImportError:
            pass  # The solution meets this itself.
    if coverage:
        install_probes(int(coverage[0]))
    set_limit = sys.setrecursionlimit
    sys.setrecursionlimit = lambda limit: set_limit(min(limit + EXTRA_DEPTH, 2**31 - 1))
    sys.setrecursionlimit(sys.getrecursionlimit())
    if hasattr(gc, "freeze"):
        gc.freeze()
    serve(int(request), int(reply))
    finish(run(solution_code, solution))
