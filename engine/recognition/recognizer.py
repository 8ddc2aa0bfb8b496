"""A domain, its fitted parameters and a method: all that the pipeline needs besides the ink."""

import uuid
from functools import cached_property, lru_cache
from typing import Any
from weakref import WeakValueDictionary

from inklogic import domains
from inklogic.core.methods import Method
from inklogic.language.domain import Domain, DomainLike, cache_per_domain, load_domain
from inklogic.models.domain_parameters import get_method_parameters
from inklogic.models.evidence.parameters import Parameters

DEFAULT_METHOD = Method()

_DOMAINS_BY_KEY: WeakValueDictionary[str, Domain] = WeakValueDictionary()


class Recognizer:
    """Pickles the domain by reference, since the domain is far larger than a diagram.

    Unpickling reuses the same `Domain` if this process has it, and otherwise loads it on first use.
    """

    def __init__(self, domain: Domain, parameters: Parameters | None, method: Method) -> None:
        self.domain, self.parameters, self.method = domain, parameters, method
        self._domain_key, self._domain_location = _identify_domain(domain)
        self._has_stored_parameters = self._is_for_traced_ink = False
        _DOMAINS_BY_KEY[self._domain_key] = domain

    @cached_property
    def domain(self) -> Domain:
        return _reload_domain(self._domain_key, self._domain_location)

    @cached_property
    def parameters(self) -> Parameters | None:
        return get_method_parameters(self.domain, self.method, self._is_for_traced_ink)

    def select_for_ink(self, is_traced: bool) -> Recognizer:
        """Return one with the domain's parameters for traced or pen ink, unless this was given others."""
        if is_traced == self._is_for_traced_ink or not self._has_stored_parameters:
            return self
        return load_recognizer(self.domain, self.method, is_traced)

    def __getstate__(self) -> dict[str, Any]:
        omitted = ("domain", "parameters") if self._has_stored_parameters else ("domain",)
        return {name: value for name, value in vars(self).items() if name not in omitted}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if domain := _DOMAINS_BY_KEY.get(self._domain_key):
            self.domain = domain


def load_recognizer(
    domain: DomainLike, method: Method = DEFAULT_METHOD, is_traced: bool = False
) -> Recognizer:
    """Return a recognizer with the parameters that `domain` stores for `method`."""
    domain = load_domain(domain)
    recognizer = Recognizer(domain, get_method_parameters(domain, method, is_traced), method)
    recognizer._has_stored_parameters, recognizer._is_for_traced_ink = True, is_traced
    return recognizer


def get_domain_location(domain: Domain) -> str:
    """Return the bundled name or absolute directory from which `load_domain` loads `domain`."""
    is_bundled = domain.directory.parent == domains.DIRECTORY
    return domain.directory.name if is_bundled else str(domain.directory.resolve())


@cache_per_domain
def _identify_domain(domain: Domain) -> tuple[str, str]:
    """Return a unique key and the location. Each load has its own key, since the files may have changed."""
    return uuid.uuid4().hex, get_domain_location(domain)


@lru_cache(maxsize=8)
def _reload_domain(_key: str, location: str) -> Domain:
    return load_domain(location)
