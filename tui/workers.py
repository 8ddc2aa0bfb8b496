"""Run widget methods as Textual workers, and report their errors to the application."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial, wraps
from typing import Any, Concatenate, Protocol

from textual.dom import DOMNode
from textual.message import Message

from inklogic import InklogicError


@dataclass
class WorkerFailed(Message):
    """Posted to the application when a worker raises an InklogicError."""

    error: InklogicError


class _WorkerDecorator(Protocol):
    def __call__[Node: DOMNode, **P](
        self, method: Callable[Concatenate[Node, P], Awaitable[None]]
    ) -> Callable[Concatenate[Node, P], None]: ...


def run_as_worker(group: str | None = None) -> _WorkerDecorator:
    """Make a call of an async method start a worker, which cancels any running worker of the same `group`."""

    def decorate_method[Node: DOMNode, **P](
        method: Callable[Concatenate[Node, P], Awaitable[None]],
    ) -> Callable[Concatenate[Node, P], None]:
        async def run_method(node: Node, *args: Any, **kwargs: Any) -> None:
            try:
                await method(node, *args, **kwargs)
            except InklogicError as error:
                node.app.post_message(WorkerFailed(error))

        @wraps(method)
        def start_worker(node: Node, /, *args: P.args, **kwargs: P.kwargs) -> None:
            work: Any = partial(run_method, node, *args, **kwargs)
            node.run_worker(work, method.__name__, group or "default", exclusive=group is not None)

        return start_worker

    return decorate_method
