"""Lambdas. A body is bound once for each list of parameter types that is tried, and the winner's findings are kept.

For `Run(x => x.Length)` with overloads that take `Func<string, int>` and `Func<int, int>` (specification 10.7), the
body is bound on *trial* twice. With `x` as an `int` it has an error, so the other wins, and settling replays its trial.
"""

from __future__ import annotations

from typing import NamedTuple

from edgehop_roslyn.binding import conversions, operands
from edgehop_roslyn.binding.binder import Binder, Local, returned_type
from edgehop_roslyn.binding.conversions import MAYBE, NO, YES
from edgehop_roslyn.binding.findings import Finding
from edgehop_roslyn.binding.operands import Bounds, Function, Operand
from edgehop_roslyn.binding.values import settle, shaped
from edgehop_roslyn.symbols import known, metadata
from edgehop_roslyn.symbols.lookup import delegate_signature
from edgehop_roslyn.symbols.types import UNKNOWN, Candidate, Type, construct
from edgehop_roslyn.syntax import ir

# Trials of nested lambdas multiply. Once an outermost lambda has been bound this many times over, the results of
# those inside it count as unknown.
_TRIALS_PER_BYTE = 50
_LEAST_BUDGET = 5_000
_ANY_FUNCTION = {
    "System.Object",
    "System.Delegate",
    "System.MulticastDelegate",
    "System.Linq.Expressions.Expression",
    "System.Linq.Expressions.LambdaExpression",
}


class _Trial(NamedTuple):
    returned: list[Operand]
    found: list[Finding]
    errors: int


_NOT_TRIED = _Trial([UNKNOWN], [], 0)


def natural_delegate(parameters: list[Type], result: Type) -> Type:
    arguments = (*parameters, *(() if result is known.VOID else (result,)))
    key = "System.Action" if result is known.VOID else "System.Func"
    return construct(metadata.definition(f"{key}`{len(arguments)}" if arguments else key), arguments)


def converts_by_natural_type(has_natural_type: bool, target: Type) -> int:
    """To a target that is no delegate type."""
    if target.kind == "unknown" or (target.definition is known.EXPRESSION and target.arguments[0].kind == "unknown"):
        return MAYBE
    return YES if has_natural_type and target.bare.definition.key in _ANY_FUNCTION else NO


class Lambda(Function):
    __slots__ = ("_binder", "_declared", "_has_shaped_target", "_locals", "_scope", "_trials", "_written", "code")

    def __init__(self, binder: Binder, code: ir.Lambda) -> None:
        self._binder, self.code, self._locals, self._scope = binder, code, binder.locals, binder.scope
        parameters, self._has_shaped_target = code.parameters, False
        self._declared = binder.scope.resolve(code.result) if code.result else None
        self._written: list[Type] | None = None  # the parameters' types, if it states them
        if parameters is not None and all(parameter.type for parameter in parameters):
            self._written = [binder.scope.resolve(parameter.type) for parameter in parameters]
        self._trials: dict[tuple[Type, ...], _Trial] = {}
        if not binder.lambda_depth:
            binder.budget = _TRIALS_PER_BYTE * (code.last - code.first) + _LEAST_BUDGET

    @property
    def is_async(self) -> bool:
        return self.code.is_async

    @property
    def type(self) -> Type | None:
        return None if self._written is None else natural_delegate(self._written, self.result(self._written) or UNKNOWN)

    def needs_inputs(self) -> bool:
        return self._written is None and self.code.parameters is not None

    def aim(self, is_shaped: bool) -> None:
        self._has_shaped_target = is_shaped

    def fits(self, signature: Candidate) -> bool:
        if self.code.parameters is not None and len(self.code.parameters) != len(signature.parameters):
            return False
        if signature.type.kind in ("parameter", "unknown"):
            return self.code.fits_value or self.is_async
        if self.is_async and signature.type is not known.VOID and "Task" not in signature.type.definition.name:
            return False
        is_void = returned_type(signature.type, self.is_async) is known.VOID
        return self.code.fits_void if is_void else self.code.fits_value

    def converts(self, target: Type) -> int:
        signature = delegate_signature(target)
        if signature is None:
            return converts_by_natural_type(self._written is not None, target)
        if not self.fits(signature):
            return NO
        certainty = YES
        if self._written:
            certainty = min(map(conversions.identity, self._written, signature.parameter_types))
        if self._declared or not certainty:
            return min(certainty, conversions.identity(self._declared or UNKNOWN, signature.type))
        wanted = returned_type(signature.type, self.is_async)
        if wanted is not known.VOID:
            for operand in self._try(signature.parameter_types).returned:
                certainty = min(certainty, MAYBE if operand is UNKNOWN else operands.converts(operand, wanted))
        return certainty

    def result(self, parameters: list[Type]) -> Type | None:
        if self._declared:
            return self._declared
        value = operands.common_type(self._try(parameters).returned) if self.code.fits_value else known.VOID
        if not self.is_async or value is None:
            return value
        return known.TASK if value is known.VOID else construct(known.TASK_OF, (value,))

    def infer(self, bounds: Bounds, formal: Type) -> None:
        if self._written and (signature := delegate_signature(formal)):
            for written, wanted in zip(self._written, signature.parameter_types, strict=False):
                bounds.exact_bound(written, wanted)
        bounds.add_function(self, formal)

    def infer_result(self, bounds: Bounds, parameters: list[Type], formal: Type) -> None:
        result = self.result(parameters)
        if result and self.is_async and result.arguments and len(formal.arguments) == 1:
            bounds.lower_bound(result.arguments[0], formal.arguments[0])  # whichever task-like type is wanted
        elif result:
            bounds.lower_bound(result, formal)

    def errors(self, parameters: list[Type]) -> int:
        return self._try(parameters).errors

    def settle(self, target: Type | None) -> None:
        binder = self._binder
        signature = target and delegate_signature(target)
        parameters = self._parameter_types(signature.parameter_types if signature else [])
        declared = self._declared or (signature.type if signature else None)
        wanted = declared and returned_type(declared, self.is_async)
        trial = self._trials.get(parameters)
        if trial is None:
            self._bind(parameters, wanted, None)
            return
        binder.found += trial.found
        binder.errors += trial.errors
        result = wanted and shaped(wanted, self._has_shaped_target)
        for operand in trial.returned:
            settle(operand, result)
            if result and operand is not result:
                binder.note_conversion(operand, result, self.code.first)

    def _parameter_types(self, offered: list[Type]) -> tuple[Type, ...]:
        if self._written is not None:
            return tuple(self._written)
        count = len(self.code.parameters or ())
        return tuple(offered) if len(offered) == count else (UNKNOWN,) * count

    def _try(self, offered: list[Type]) -> _Trial:
        parameters = self._parameter_types(offered)
        trial = self._trials.get(parameters)
        if trial is None:
            binder = self._binder
            if binder.budget < 0 and binder.trial_depth:
                return _NOT_TRIED
            found, errors = binder.found, binder.errors
            returned: list[Operand] = []
            binder.found, binder.errors, binder.trial_depth = [], 0, binder.trial_depth + 1
            self._bind(parameters, None, returned)
            trial = self._trials[parameters] = _Trial(returned, binder.found, binder.errors)
            binder.found, binder.errors, binder.trial_depth = found, errors, binder.trial_depth - 1
        return trial

    def _bind(self, parameters: tuple[Type, ...], result: Type | None, returned: list[Operand] | None) -> None:
        binder, code = self._binder, self.code
        outer = binder.locals, binder.scope, binder.result, binder.returned
        binder.locals = local = self._locals.copy()
        is_shaped = self._has_shaped_target and self._written is None
        for written, given in zip(code.parameters or (), parameters, strict=True):
            local[written.name] = Local(shaped(given, is_shaped))
        binder.scope, binder.returned = self._scope, returned
        binder.result = result and shaped(result, self._has_shaped_target)
        if binder.trial_depth:
            binder.budget -= code.last - code.first
        binder.lambda_depth += 1
        binder.bind(code.body if code.has_block else ir.Return(code.body, code.first))
        binder.lambda_depth -= 1
        binder.locals, binder.scope, binder.result, binder.returned = outer
