"""Every table's steps, with what undo and redo would make of them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from hushtable.cleaning.step import Steps

AllSteps = Mapping[str, Steps]


@dataclass(frozen=True)
class History:
    """Each table's steps now, with the earlier and later states for undo and redo.

    It never changes, so a replay that fails or is stopped has lost nothing.
    """

    steps: AllSteps = field(default_factory=dict)
    past: tuple[AllSteps, ...] = ()
    future: tuple[AllSteps, ...] = ()

    def of(self, table: str) -> Steps:
        return self.steps.get(table, ())

    def with_steps(self, table: str, steps: Steps) -> "History":
        now = {name: its for name, its in {**self.steps, table: steps}.items() if its}
        return History(now, (*self.past, self.steps))

    def undone(self) -> "History":
        if not self.past:
            return self
        return History(self.past[-1], self.past[:-1], (self.steps, *self.future))

    def redone(self) -> "History":
        if not self.future:
            return self
        return History(self.future[0], (*self.past, self.steps), self.future[1:])

    def agreed(self) -> "History":
        """The same history, with the code that came from a file allowed to run."""

        def allow(steps: AllSteps) -> AllSteps:
            return {n: tuple(replace(s, agreed=True) for s in its) for n, its in steps.items()}

        past, future = (tuple(map(allow, side)) for side in (self.past, self.future))
        return History(allow(self.steps), past, future)

    def without(self, closed: Collection[str]) -> "History":
        """Undo must not bring a closed table's steps to the next table of that name."""
        if not any(
            name in each for each in (self.steps, *self.past, *self.future) for name in closed
        ):
            return self
        return History({name: its for name, its in self.steps.items() if name not in closed})
