"""A step as plain data: a method with its arguments, or else pandas."""

import time
from collections.abc import Collection, Sequence

import msgspec
from msgspec import Struct, field

from hushtable.sources.names import table_name
from hushtable_methods.cells import MisfitError
from hushtable_methods.declaring import Arguments, Method
from hushtable_methods.steps import STEPS

# Pandas that changes `df`, and pandas whose result starts a table.
CODE, ANSWER = "code", "answer"
START = "start_from"
APPEND = "append_tables"


class _Code(Struct):
    """The arguments of both: the `request` that it came from, and the `others` that it names."""

    code: str
    request: str
    others: list[str]


class Step(Struct, frozen=True):
    """One change to a table: a method with its arguments, or code.

    `made` is a time, which a step keeps when edited and shares with those asked for with it. Code
    from a file is not `agreed` to, and does not run, until the person says so.
    """

    method: str
    arguments: Arguments = {}
    made: int = field(default_factory=time.time_ns)
    agreed: bool = True

    @property
    def is_code(self) -> bool:
        return self.method in (CODE, ANSWER)

    @property
    def starts_table(self) -> bool:
        return self.method in (START, ANSWER)

    @property
    def declared(self) -> Method | None:
        return STEPS.get(self.method)

    @property
    def words(self) -> str:
        if self.declared:
            return self.declared.in_words(self.arguments)
        request = f"“{self.arguments.get('request')}”"
        unknown = "A step that could not be read"
        return {CODE: request, ANSWER: f"Start from the answer to {request}"}.get(
            self.method, unknown
        )

    def untrusted(self) -> "Step":
        """Check a step that comes from a file, and withhold consent to its code.

        Raises `MisfitError` if its arguments are not of their types.
        """
        if self.is_code:
            try:
                code = msgspec.convert(self.arguments, _Code)
            except msgspec.ValidationError as error:
                raise MisfitError(f"That is not a step of code: {error}.") from error
            return Step(self.method, msgspec.structs.asdict(code), self.made, agreed=False)
        arguments = self.declared.checked(self.arguments) if self.declared else self.arguments
        return Step(self.method, arguments, self.made)


Steps = tuple[Step, ...]


class Proposal(Struct, frozen=True):
    """A change that waits for the person's yes: steps to `add` to a table, or to `drop` from it."""

    table: str
    add: Steps = ()
    drop: Steps = ()

    @property
    def words(self) -> str:
        steps = ". ".join(step.words for step in (*self.add, *self.drop))
        return f"Undo: {steps}" if self.drop else steps

    def is_in(self, steps: Sequence[Step]) -> bool:
        made = {step.made for step in steps}
        return self.add[0].made in made if self.add else self.drop[0].made not in made

    def applied_to(self, steps: Steps) -> Steps:
        dropped = {step.made for step in self.drop}
        return (*(step for step in steps if step.made not in dropped), *self.add)


def beside(table: str, steps: Sequence[Step], taken: Collection[str]) -> tuple[str, list[Step]]:
    """The name and the steps of a new table, which does to a copy what these would do to `table`."""
    start = Step(START, {"other": table}, steps[0].made)
    return table_name(f"{table} summary", taken), [start, *steps]


def code_step(method: str, code: str, request: str, others: Sequence[str]) -> Step:
    return Step(method, {"code": code, "request": request, "others": list(others)})
