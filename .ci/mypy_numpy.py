"""A mypy plugin that infers each array argument of a numpy function or operator once.

numpy's functions have dozens of overloads, and mypy infers the arguments again for each, so the time for
nested calls is exponential in their depth. An array's type does not depend on the overload that receives it.
"""

from itertools import chain

from mypy.nodes import CallExpr, ComparisonExpr, IndexExpr, ListExpr, OpExpr, SliceExpr, TupleExpr, UnaryExpr
from mypy.plugin import Plugin
from mypy.types import AnyType, Instance, get_proper_type


class NumpyPlugin(Plugin):
    def __init__(self, options):
        super().__init__(options)
        self._binder_versions = {}  # by argument; a new version may have narrowed its type

    def get_function_signature_hook(self, fullname):
        return self._infer_arguments if fullname.startswith("numpy.") else None

    get_method_signature_hook = get_function_signature_hook  # operators are methods too

    def _infer_arguments(self, context):
        checker = context.api
        for argument in _flatten_literals(chain.from_iterable(context.args)):
            if self._binder_versions.get(argument) != checker.binder.version:
                _override_array_type(checker, argument)
                self._binder_versions[argument] = checker.binder.version
        return context.default_signature


def _flatten_literals(expressions):
    """Yield the compound `expressions`, and those within their lists, tuples and slices."""
    for expression in expressions:
        if isinstance(expression, ListExpr | TupleExpr):
            yield from _flatten_literals(expression.items)
        elif isinstance(expression, SliceExpr):
            yield from _flatten_literals([expression.begin_index, expression.end_index, expression.stride])
        elif isinstance(expression, CallExpr | IndexExpr | OpExpr | UnaryExpr | ComparisonExpr):
            yield expression


def _override_array_type(checker, argument):
    """Fix the type of `argument` if it is an array or Any. One with errors is left for mypy to report."""
    expressions = checker.expr_checker
    expressions.type_overrides.pop(argument, None)
    with checker.msg.filter_errors() as watcher:
        inferred = get_proper_type(expressions.accept(argument))
    is_array = isinstance(inferred, Instance) and inferred.type.fullname == "numpy.ndarray"
    is_final = not (watcher.has_new_errors() or checker.current_node_deferred or expressions.in_lambda_expr)
    if is_final and (is_array or isinstance(inferred, AnyType)):
        expressions.type_overrides[argument] = inferred


def plugin(version):
    return NumpyPlugin
