"""A made-up month-end. It is worked through when it is opened, so it is never out of date."""

import threading
from dataclasses import replace
from pathlib import Path

from hushtable.analyst.analysis_call import Call
from hushtable.analyst.steps import Answer
from hushtable.cleaning.step import Proposal, Step
from hushtable.reports.quoting import reference
from hushtable.reports.report import Report, Show, Words
from hushtable.sources.opening import Opener
from hushtable.sources.options import ImportOptions
from hushtable.workspace.reporting import result_of
from hushtable.workspace.trying_steps import tried
from hushtable.workspace.workspace import Workspace
from hushtable.workspace.writing import check_stop
from hushtable_kernel.client import KernelError

_FOLDER = Path(__file__).with_name("month_end_files")
FILES = [_FOLDER / f"{name}.csv" for name in ("ledger_september", "budget_2025", "bank_september")]
NEXT_FILES = [_FOLDER / f"{name}.csv" for name in ("ledger_october", "bank_october")]
ABOUT = "This is a made-up month-end: a ledger, a budget and a bank statement. Data has the steps that tidied them, and Ask has the questions."

_LEDGER = "ledger_september"
_STEPS: tuple[tuple[str, dict[str, str]], ...] = (
    ("remove_duplicates", {}),
    ("remove_rows", {"where": "[Status] = 'Void'"}),
    ("merge_spellings", {"column": "Branch"}),
)
_MONTH = f"{_LEDGER}['Date'].dt.to_period('M')"
_LATEST = f"{_LEDGER}[{_MONTH} == {_MONTH}.max()]"


def build(workspace: Workspace, opener: Opener, stop: threading.Event) -> None:
    workspace.set_tables(opener.open_all(FILES, ImportOptions())[0], stop=stop)
    steps = tried(workspace, _LEDGER, [Step(*step) for step in _STEPS], stop).steps
    workspace.apply(Proposal(_LEDGER, tuple(steps)), stop)
    workspace.report = Report("Month-end report")

    def add(title: str, answer: Answer, show: Show = "all") -> int:
        check_stop(stop)
        if answer.status == "failed":
            raise KernelError(answer.text)
        workspace.answers.append(answer)
        result = replace(result_of(workspace, answer, title), show=show)
        workspace.report = workspace.report.adding(result)
        return workspace.report.items[-1].key

    def ask(title: str, question: str, code: str, show: Show = "all") -> int:
        return add(title, workspace.run(code, stop, question), show)

    def analyse(title: str, question: str, call: Call, show: Show) -> int:
        return add(title, workspace.analyse(call, stop, question), show)

    def heading(text: str) -> None:
        workspace.report = workspace.report.adding(Words(0, text, is_heading=True))

    ask(
        "Spent in the month", "What did we spend in the latest month?", f"{_LATEST}['Amount'].sum()"
    )
    year = ask("Spent in the year so far", "And so far this year?", f"{_LEDGER}['Amount'].sum()")
    ask(
        "Payments in the month",
        "How many payments were there in the latest month?",
        f"len({_LATEST})",
    )
    heading("Spending")
    months = ask(
        "Spending by month", "What did we spend each month?",
        f"{_LEDGER}.groupby({_MONTH})['Amount'].sum()", "chart",
    )  # fmt: skip
    accounts = ask(
        "Spending by account, year so far", "How much went on each account?",
        f"{_LEDGER}.groupby('Account')['Amount'].sum().sort_values(ascending=False)",
    )  # fmt: skip
    ask(
        "Accounts by branch", "Show each account by branch",
        f"{_LEDGER}.groupby(['Account', 'Branch'])['Amount'].sum().unstack()",
        "result",
    )  # fmt: skip
    analyse(
        "What changed in the month", "Why did spending change in the latest month?",
        Call("explain_change", _LEDGER, {"amount": "Amount", "how": "total", "by": ["Account"]}),
        "chart",
    )  # fmt: skip
    heading("Budget and bank")
    budget = analyse(
        "Actual against budget, year so far", "How do we stand against the budget?",
        Call("compare_budget", _LEDGER, {"budget": "budget_2025"}), "result",
    )  # fmt: skip
    analyse(
        "Ledger against the bank statement", "Reconcile the ledger with the bank",
        Call("reconcile_tables", _LEDGER, {"other": "bank_september"}), "result",
    )  # fmt: skip
    summary = (
        f"Spending was {reference(months, 'latest')}, {reference(months, 'change')}. "
        f"That brings the year so far to {reference(year, 'figure')}, "
        f"of which the largest part went on {reference(accounts, 'highest')}. "
        f"{reference(budget, 'finding')}"
    )
    workspace.report = workspace.report.adding(Words(0, summary), 0)
