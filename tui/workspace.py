"""The state that all views share: the backends, the current domain, and notifications."""

import asyncio
import os
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from textual import work
from textual.app import App

import inklogic
from inklogic import InklogicError, Remark, printable
from inklogic.apps.session.file_signatures import read_domain_signature
from inklogic.tui.backend import domains
from inklogic.tui.backend.messages import PageResult
from inklogic.tui.backend.process import Backends
from inklogic.tui.widgets.dialogs import Confirm, Picker, Prompt

DEBOUNCE_SECONDS = 0.06  # longer than the repeat interval of a held key
OTHER_DIRECTORY = "a directory…"


class DomainListener(Protocol):
    def handle_domain_change(self) -> None: ...

    def handle_domain_copy(self, old: str, new: str) -> None: ...


def _escape_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def _normalize_location(domain: str) -> str:
    return domain if domain in inklogic.bundled_domains() else str(Path(domain).resolve())


class Workspace(App[None]):
    def __init__(self, backends: Backends, domain: str | None) -> None:
        super().__init__()
        self.backends = backends
        self.explicit_domain = domain and _normalize_location(domain)
        self.domain = self.explicit_domain or inklogic.DEFAULT_DOMAIN
        self.views: dict[str, DomainListener] = {}
        self._copies: dict[str, str] = {}  # from a bundled domain to the user's copy
        self._imports: list[Path] = []
        self._signature = read_domain_signature([self.domain_directory])

    def show_message(self, text: str) -> None:
        self.notify(_escape_lines(text), markup=False)

    def show_error(self, error: InklogicError) -> None:
        self.clear_notifications()
        self.notify(_escape_lines(str(error)), severity="error", timeout=10, markup=False)

    async def confirm(self, title: str, text: str, button_label: str) -> bool:
        return bool(await self.push_screen_wait(Confirm(title, text, button_label)))

    async def fetch_remarks(
        self, job: Callable[..., tuple[Remark, ...]], *args: object
    ) -> tuple[tuple[Remark, ...], str]:
        """Return the remarks of `job`, and the placeholder to show if there are none."""
        try:
            return await self.backends.page.call(job, *args), " "
        except InklogicError as error:
            return (), printable(str(error))

    async def debounce(self, seconds: float = DEBOUNCE_SECONDS) -> None:
        """Wait, so that another key press can cancel the calling worker before it submits a job."""
        await asyncio.sleep(seconds)

    @staticmethod
    def expand_path(text: str) -> str:
        return os.path.expanduser(text.strip())  # noqa: PTH111, since Path's raises for an unknown user

    @property
    def domain_directory(self) -> Path:
        return inklogic.bundled_domains().get(self.domain, Path(self.domain))

    @property
    def domain_name(self) -> str:
        return printable(self.domain_directory.name)

    def resolve_domain(self, example_domain: str | None) -> str:
        """Return the domain in which to open a file. `example_domain` is that of a bundled example."""
        domain = self.explicit_domain or example_domain or self.domain
        return self._copies.get(domain, domain)

    def use_domain(self, domain: str) -> None:
        if domain != self.domain:
            self.domain, self._imports = domain, []
            self._signature = read_domain_signature([self.domain_directory])
            self._notify_views()

    def _notify_views(self) -> None:
        for view in self.views.values():
            view.handle_domain_change()

    def watch_imports(self, result: PageResult) -> None:
        """Also poll the directories that the current domain imports."""
        imports = result.domain.directories[1:]
        if result.request.domain == self.domain and imports != self._imports:
            self._imports, self._signature = imports, self._signature | read_domain_signature(imports)

    def poll_domain_files(self) -> None:
        """Notify the views if any program has changed the domain's files."""
        if (signature := read_domain_signature([self.domain_directory, *self._imports])) != self._signature:
            self._signature = signature
            self._notify_views()

    @work
    async def action_domain(self) -> None:
        names = dict.fromkeys(
            [*inklogic.bundled_domains(), *self._copies.values(), self.domain, OTHER_DIRECTORY]
        )
        name = await self.push_screen_wait(Picker("Use the domain", list(names), self.domain))
        if name == OTHER_DIRECTORY:
            name = await self.push_screen_wait(Prompt("The domain's directory"))
            name = name and str(Path(self.expand_path(name)).resolve())
        if name:
            self._copies.pop(name, None)
            self.explicit_domain = name
            self.use_domain(name)

    async def ensure_writable_domain(self) -> str | None:
        """Return the directory to save in, or None if the user declines to copy a bundled domain."""
        if not inklogic.is_bundled(self.domain_directory):
            return self.domain
        bundled, name = self.domain, self.domain_directory.name
        hint = f"{name} comes with inklogic and is never changed. Your work goes to a copy in this directory."
        if not (text := await self.push_screen_wait(Prompt("Copy the domain to", f"my-{name}", hint))):
            return None
        directory = str(Path(self.expand_path(text)).resolve())
        await self.backends.domain.call_shielded(domains.copy_domain, directory, bundled)
        self._copies[bundled] = directory
        for view in self.views.values():
            view.handle_domain_copy(bundled, directory)
        self.use_domain(directory)
        self.show_message(f"Now using {directory}. Next time, give it as --domain.")
        return directory
