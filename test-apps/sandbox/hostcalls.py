"""Functions that the guest calls and the host implements, and how those call the guest back."""

from __future__ import annotations

import inspect
import itertools
import sys
from collections.abc import Callable, Generator, Iterable, Mapping
from typing import Any, NamedTuple, Optional, TypeVar

from .cpu import Stop
from .machine import HostFunction, Machine
from .macho import LoadError

Method = TypeVar("Method", bound=Callable[..., Any])


class Call(NamedTuple):
    """A call to guest code, as `struct call` in guest/dyld.c."""

    function: int
    arguments: tuple[int, ...] = ()
    image: int = 0  # the header of the image being initialized


# A host function that calls the guest: `result = yield Call(...)`.
Task = Generator[Call, int, Optional[int]]


def export(*names: str) -> Callable[[Method], Method]:
    """Offer a method to the guest under these C names (default: its own name)."""

    def mark(method: Method) -> Method:
        vars(method)["c_names"] = names or (method.__name__,)
        return method

    return mark


def exported(providers: Iterable[type]) -> dict[str, Callable[..., Any]]:
    return {
        name: member
        for provider in providers
        for member in vars(provider).values()
        for name in getattr(member, "c_names", ())
    }


def stub_source(providers: Iterable[type]) -> str:
    """The assembly that gives each exported method an entry point."""
    stubs = (
        f"{'task' if inspect.isgeneratorfunction(method) else 'plain'}_stub _{name}\n"
        for name, method in sorted(exported(providers).items())
    )
    return '#include "stubs.inc"\n' + "".join(stubs)


class HostCalls:
    """Connects stubs to methods. A task's calls are made by guest dyld, so they have its frame."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.functions: dict[str, tuple[HostFunction, int]] = {}
        self.tasks: dict[int, tuple[Task, Call | None]] = {}  # with a call not yet handed over
        self.task_numbers = itertools.count(1)
        self.provide(self)

    def provide(self, provider: object) -> None:
        for name, method in exported([type(provider)]).items():
            function = getattr(provider, method.__name__)
            count = method.__code__.co_argcount - 1
            is_task = inspect.isgeneratorfunction(method)
            self.functions["_" + name] = (self.starter(function) if is_task else function, count)

    def connect(self, symbols: Mapping[str, int]) -> None:
        for name in self.functions.keys() & symbols.keys():
            self.machine.traps[symbols[name]] = self.functions[name]

    def starter(self, function: Callable[..., Task]) -> HostFunction:
        def start(*arguments: int) -> int:
            task = function(*arguments)
            # The first part runs now, while the registers are still the caller's.
            return self.add_task(task, advance(task, None))

        return start

    def add_task(self, task: Task, first_call: Call | None = None) -> int:
        """Return the number under which dyld_run_task runs the task."""
        number = next(self.task_numbers)
        self.tasks[number] = (task, first_call)
        return number

    @export()
    def sandbox_next_call(self, number: int, previous_result: int, out: int) -> bool | Stop:
        task, call = self.tasks.pop(number)
        started = inspect.getgeneratorstate(task) != inspect.GEN_CREATED
        try:
            call = call or advance(task, previous_result if started else None)
        except LoadError as error:
            print(f"dyld: {error}", file=sys.stderr)
            return Stop("abort")
        arguments = (*call.arguments, 0, 0, 0, 0)[:4]
        self.machine.memory.store(out, call.function, *arguments, call.image)
        if call.function:
            self.tasks[number] = (task, None)
        return bool(call.function)


def advance(task: Task, result: int | None) -> Call:
    """Return the task's next call or, once it is done, its result as the argument of no call."""
    try:
        return next(task) if result is None else task.send(result)
    except StopIteration as finished:
        return Call(0, (finished.value or 0,))
