"""Locates and loads the fitted parameters of a domain."""

from pathlib import Path

from inklogic.core.errors import DomainError
from inklogic.core.methods import CONCEPTUAL, JOINT, SPATIAL, Method
from inklogic.language.directories import require_file_inside
from inklogic.language.domain import Domain, cache_per_domain
from inklogic.models.evidence.parameter_file import load_parameters
from inklogic.models.evidence.parameters import PARAMETERS_FILE_NAME, TRACED_PARAMETERS_FILE_NAME, Parameters


def _find_parameter_file(domain: Domain) -> Path | None:
    paths = (directory / PARAMETERS_FILE_NAME for directory in domain.directories)
    return next(filter(Path.exists, paths), None)


@cache_per_domain
def get_parameters(domain: Domain) -> Parameters | None:
    """Return the parameters of `domain`, or else those of its first import that has any."""
    path = _find_parameter_file(domain)
    return load_parameters(require_file_inside(path, path.parent)) if path else None


@cache_per_domain
def get_traced_parameters(domain: Domain) -> Parameters | None:
    """Return the parameters for traced ink: the file beside that of `get_parameters`, or else the latter."""
    if (path := _find_parameter_file(domain)) and (
        path := path.with_name(TRACED_PARAMETERS_FILE_NAME)
    ).exists():
        return load_parameters(require_file_inside(path, path.parent))
    return get_parameters(domain)


def get_method_parameters(domain: Domain, method: Method, is_traced: bool = False) -> Parameters | None:
    """Return the parameters that `method` uses. Raise DomainError if it needs models that `domain` lacks."""
    needs_order = method.name not in (JOINT, CONCEPTUAL, SPATIAL)
    get_stored = get_traced_parameters if is_traced and not needs_order else get_parameters
    parameters = get_stored(domain) if method.uses_evidence else None
    if method.name not in (JOINT, CONCEPTUAL) and not (
        parameters and parameters.credibility and (parameters.temporal or not needs_order)
    ):
        missing = "no fitted parameters" if parameters is None else "no models for it"
        raise DomainError(
            f"the method {method.name} needs 'inklogic train': "
            f"the domain {domain.directory.name} has {missing}"
        )
    return parameters
