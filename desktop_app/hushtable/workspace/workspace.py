"""The open tables, the kernel that holds them, and the conversation. Knows no window."""

import contextlib
import datetime as dt
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import pyarrow as pa

from hushtable.analyst.analysing.coding import call_in
from hushtable.analyst.analysing.running import analysed, analysed_again, detailed
from hushtable.analyst.analysis_call import Call
from hushtable.analyst.answering import Analyst
from hushtable.analyst.attempt import Desk
from hushtable.analyst.ideas import ideas
from hushtable.analyst.knowing.tables import Tables
from hushtable.analyst.restyling import restyled_from
from hushtable.analyst.steps import Answer, Update
from hushtable.analyst.taught import Taught
from hushtable.analyst.telling.answers import plain_answer
from hushtable.analyst.tools import Tool
from hushtable.charts import suggestions
from hushtable.charts.spec import Chart, ChartSpec
from hushtable.cleaning.coding import StepContext
from hushtable.cleaning.history import History
from hushtable.cleaning.replaying import replayed
from hushtable.cleaning.step import Proposal
from hushtable.cleaning.table import CleanedTable, asked_about
from hushtable.cleaning.texts import rows_asked_for
from hushtable.reports.report import Report
from hushtable.reports.tables import as_table
from hushtable.sources.databases.client import Databases
from hushtable.sources.source import Document, RemoteTable, Table
from hushtable.workspace import fetching
from hushtable.workspace.cautions import with_cautions
from hushtable.workspace.charting import invites_charts, mixed, redrawn, shared_out, unlike
from hushtable.workspace.fetching import value_of_change
from hushtable.workspace.functions import contents_of
from hushtable.workspace.table_names import with_table_named
from hushtable.workspace.teaching import taught_by
from hushtable_kernel.client import CALL_TIME_FACTOR, CodeStoppedError, Kernel, KernelError, Limits
from hushtable_kernel.wire import ResultTable
from hushtable_methods.cells import MisfitError
from hushtable_models.catalogue import Budget
from hushtable_models.errors import CancelledError, ModelError
from hushtable_models.requests import Model

STOPPED = (CancelledError, CodeStoppedError)
MAX_SHOWN_ROWS = 100_000


class Workspace:
    """One person's work: tables and their steps, the conversation, and the report.

    `tables` have been through their steps, which `history` holds. Every slow call takes a `stop`
    event. `today` is fixed only for repeatable answers.
    """

    def __init__(self, limits: Limits | None = None) -> None:
        self.tables: tuple[Table, ...] = ()
        self.history = History()
        self.answers: list[Answer] = []
        self.notes: list[str] = []
        self.report = Report()
        self.sample_rows = 0
        self.today: dt.date | None = None
        self.model: Model | None = None
        self.budget = Budget()
        self.limits = limits
        self.tools: tuple[Tool, ...] = ()
        self._known = Tables(())
        self._vectors: dict[str, list[float]] = {}
        self._read_notes: set[str] = set()
        self._kernel: Kernel | None = None
        self._databases = Databases((), 0)
        self._changing = threading.RLock()

    @property
    def kernel(self) -> Kernel:
        return self._started_kernel()

    def _started_kernel(self) -> Kernel:
        with self._changing:
            if self._kernel is None:
                limits = self.limits or Limits()
                remote = (table for table in self.data if isinstance(table, RemoteTable))
                self._databases = Databases(remote, limits.timeout_s * CALL_TIME_FACTOR)
                self._kernel = Kernel(contents_of(self.data, self._databases, self.tools), limits)
            return self._kernel

    @property
    def taught(self) -> Taught:
        return self._known.taught

    @taught.setter
    def taught(self, taught: Taught) -> None:
        self._known = Tables(self.data, taught)

    @property
    def documents(self) -> list[Document]:
        return [table for table in self.tables if isinstance(table, Document)]

    @property
    def data(self) -> list[Table]:
        """The tables that code sees."""
        return asked_about(self.tables)

    @property
    def taken_names(self) -> list[str]:
        """The names that a new table cannot have. A missing table keeps its steps and its name."""
        return [*(table.name for table in self.tables), *self.history.steps]

    def table(self, name: str) -> Table | None:
        return next((table for table in self.tables if table.name == name), None)

    def set_tables(
        self,
        tables: Iterable[Table],
        history: History | None = None,
        stop: threading.Event | None = None,
    ) -> None:
        """Replace the open tables, and replay their steps.

        A table that takes another's name takes its steps too, unless a `history` is given.
        Code stands alone, so a new set of tables simply gets a new kernel.
        """
        tables = tuple(tables)
        closed = {table.name for table in self.tables} - {table.name for table in tables}
        history = history or self.history.without(closed)
        tables = replayed(tables, history.steps, self.step_context(stop or threading.Event()))
        with self._changing:
            self.close()
            self.tables, self.history = tables, history
            self._known, self._vectors = Tables(self.data, self.taught), {}
            # A head start. If it fails, the first use tries again and says why.
            if self.tables:
                with contextlib.suppress(KernelError):
                    self._started_kernel()

    def apply(self, proposal: Proposal, stop: threading.Event) -> None:
        """Add or drop the steps of a proposal.

        Raises `MisfitError`, and changes nothing, if a step that it adds cannot be done.
        """
        name, steps = proposal.table, proposal.applied_to(self.history.of(proposal.table))
        if proposal.add and proposal.add[0].starts_table and name in self.taken_names:
            raise MisfitError(f"There is already a table called {name}.")
        history = self.history.with_steps(name, steps)
        tables = replayed(self.tables, history.steps, self.step_context(stop))
        changed = next((table for table in tables if table.name == name), None)
        if proposal.add and not isinstance(changed, CleanedTable):
            raise MisfitError(f"The table {name} is not open.")
        if proposal.add and isinstance(changed, CleanedTable) and changed.trouble:
            raise MisfitError(changed.trouble)
        self.set_tables(tables, history, stop)

    def name_lone_table(self, before: Sequence[str]) -> None:
        """Make earlier answers name the table that was `df`, now that it has company.

        `before` are the names that their code saw.
        """
        if len(before) == 1 and any(table.name != before[0] for table in self.data):
            self.answers = [with_table_named(before[0], answer) for answer in self.answers]
            self.report = self.report.recoded(partial(with_table_named, before[0]))

    def close(self) -> None:
        with self._changing:
            if self._kernel:
                self._kernel.close()
            self._databases.close()
            self._kernel = None

    def prepare(self, stop: threading.Event, at_leisure: bool = False) -> None:
        """Have the model read the profile while the person is still looking at the file."""
        self._analyst().prepare(stop, at_leisure)

    def read_ahead(self, typed: str, stop: threading.Event) -> None:
        """Have the model read the start of the next question. A database is left in peace."""
        if self.tables and all(table.is_whole for table in self.data):
            self._analyst().read_ahead(typed, self.answers, self.today or dt.date.today(), stop)

    def ask(self, question: str, stop: threading.Event) -> Iterator[Update]:
        """Answer the conversation's next question, step by step.

        Always ends with an `Answer`, which joins the conversation. A change is applied at once.
        """
        for step in self.answer(question, self.answers, stop):
            yield self.accept(step, stop) if isinstance(step, Answer) else step

    def accept(self, answer: Answer, stop: threading.Event) -> Answer:
        """Add an answer to the conversation, and apply the change that it proposes.

        Its value is then the table after that change.
        """
        if answer.proposal:
            before = [table.name for table in self.data]
            try:
                self.apply(answer.proposal, stop)
            except (MisfitError, KernelError, *STOPPED) as error:
                answer = Answer(answer.question, "failed", str(error) or "Stopped.")
            self.name_lone_table(before)
        if answer.proposal and (table := self.table(answer.proposal.table)):
            answer = replace(answer, value=value_of_change(answer.proposal, table))
        self.answers.append(answer)
        return answer

    def answer(
        self,
        question: str,
        earlier: Sequence[Answer],
        stop: threading.Event,
        rejected: Sequence[Answer] = (),
    ) -> Iterator[Update]:
        """Answer a question as if it followed `earlier`, and leave the conversation as it is."""
        try:
            self.understand_notes(stop)
            today = self.today or dt.date.today()
            for step in self._analyst().answer(question, earlier, today, stop, rejected):
                if isinstance(step, Answer) and (step.definition or step.revised):
                    self.taught = taught_by(step, earlier, self.taught)
                if isinstance(step, Answer) and (source := restyled_from(step, earlier)):
                    # Its figures are as old as they were, and must be seen to be.
                    yield replace(step, today=source.today)
                else:
                    yield with_cautions(step, self.data) if isinstance(step, Answer) else step
        except (ModelError, KernelError, *STOPPED) as error:
            cause = "Stopped." if stop.is_set() else "The tables changed meanwhile. Ask again."
            yield Answer(question, "failed", str(error) or cause)

    def understand_notes(self, stop: threading.Event) -> None:
        """Turn each note that defines a word into a definition. The others stay notes."""
        for note in [note for note in self.notes if note not in self._read_notes]:
            found = self._analyst().definition_in(note, self.today or dt.date.today(), stop)
            self._read_notes.add(note)
            if found:
                self.taught = self.taught.with_definition(found)
                self.notes = [other for other in self.notes if other != note]
                self._read_notes.remove(note)

    def run(self, code: str, stop: threading.Event, question: str = "") -> Answer:
        """Run the person's own code, and give it the same reading and chart as the model's."""
        started, desk = time.monotonic(), self.desk(stop)
        try:
            if call := call_in(code, desk.tables):
                return with_cautions(analysed_again(desk, question, call, code), self.data)
            attempt = desk.as_it_is(code)
            if error := attempt.outcome.error:
                answer = Answer(question, "failed", error, code=code)
            else:
                answer = with_cautions(plain_answer(desk, question, attempt), self.data)
        except (KernelError, *STOPPED) as error:
            answer = Answer(question, "failed", str(error) or "Stopped.", code=code)
        return replace(answer, steps=1, seconds=time.monotonic() - started, today=desk.today)

    def analyse(self, call: Call, stop: threading.Event, question: str = "") -> Answer:
        """Run an analysis. It needs no model, and does not join the conversation."""
        answer = with_cautions(analysed(self.desk(stop), question, call), self.data)
        return replace(answer, question=question or (answer.call or call).words)

    def rows(
        self,
        code: str,
        stop: threading.Event,
        today: dt.date | None = None,
        limit: int = MAX_SHOWN_ROWS,
    ) -> ResultTable:
        """The rows behind an answer or a mark, as of the day on which it was asked."""
        fetching.check_fetchable(self.data, code, limit)
        return fetching.rows_of(self.kernel, code, today or self.today, limit, stop)

    def can_fetch(self, code: str, count: int) -> bool:
        return fetching.can_fetch(self.data, code, count)

    def whole_table(self, answer: Answer, stop: threading.Event) -> pa.Table:
        """Every row of an answer's result.

        An answer keeps only the first rows of a long result. The rest are worked out again.
        """
        answer = detailed(answer)
        value = answer.value
        if answer.proposal and (table := self.table(answer.proposal.table)):
            return rows_asked_for(answer.proposal.add, self.all_rows(table, stop))
        if not (
            isinstance(value, ResultTable) and value.row_count > value.rows.num_rows and answer.code
        ):
            return as_table(value, self.heading_of(answer))
        found = self.rows(answer.code, stop, answer.today, value.row_count)
        if found.row_count != value.row_count:
            raise KernelError(
                "The data has changed since this answer. Run every question again first."
            )
        return found.rows

    def heading_of(self, answer: Answer) -> str:
        return fetching.heading_of(answer, self.data)

    def all_rows(self, table: Table, stop: threading.Event) -> pa.Table:
        if table.is_whole:
            return table.rows.arrow
        return self.rows(table.name, stop, limit=table.profile.rows).rows

    def redraw(
        self, chart: Chart, spec: ChartSpec, stop: threading.Event, today: dt.date | None = None
    ) -> Chart:
        """A chart of the same rows, with another spec or from today's data."""
        desk = self.desk(stop)
        return redrawn(replace(desk, today=today or desk.today), self.data, chart, spec)

    def rule_charts(
        self, table: Table, stop: threading.Event, shown: Sequence[Chart] = ()
    ) -> Iterator[Chart]:
        """The charts that rules suggest for a table, best first, but for those `shown` already."""
        if table in self.data and invites_charts(table):
            yield from suggestions.suggest(
                table, self.desk(stop).run, [chart.spec for chart in shown]
            )

    def model_charts(
        self, table: Table, stop: threading.Event, shown: Sequence[Chart] = ()
    ) -> Iterator[Chart]:
        """The charts that the model suggests for a table, but for those `shown` already."""
        if table in self.data and invites_charts(table):
            analyst = self._analyst()
            yield from unlike(shown, ideas(analyst.model, self.desk(stop), table, analyst.about))

    def suggest(
        self, table: Table, count: int, stop: threading.Event, shown: Sequence[Chart] = ()
    ) -> list[Chart]:
        """Charts worth a look: the rules' and, if there is one, the model's."""
        by_model = self.model_charts(table, stop, shown) if self.model else ()
        return mixed(by_model, lambda own: self.rule_charts(table, stop, [*shown, *own]), count)

    def suggest_for_all(self, count: int, stop: threading.Event) -> list[Chart]:
        """Suggestions from the largest tables."""
        return shared_out(self.data, count, partial(self.suggest, stop=stop))

    def desk(self, stop: threading.Event) -> Desk:
        """What an answer's code is run with."""
        return Desk(self.kernel, self._known, self.today or dt.date.today(), stop, self.tools)

    def step_context(self, stop: threading.Event) -> StepContext:
        """What a step's code is run with."""
        return StepContext(self.limits or Limits(), self.today or dt.date.today(), stop)

    def _analyst(self) -> Analyst:
        if self.model is None:
            raise ModelError("There is no model yet. Get one under Models.")
        if not self.tables:
            raise ModelError("Open a file first.")
        return Analyst(
            self.model, self.budget, self.kernel, self._known, tuple(self.notes), self.sample_rows,
            self.documents, self.tools, self._vectors,
        )  # fmt: skip
