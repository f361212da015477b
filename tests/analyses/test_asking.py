"""An analysis as an answer: asked for in words, saved, run again, exported, stopped."""

import ast
import contextlib
import json
import re
import subprocess
import sys
import threading
from collections import Counter

import llguidance
import pandas as pd
import pytest

import hushtable
from hushtable.analyst.analysing.coding import call_in, ending_in
from hushtable.analyst.analysing.mentioned import mentioned_in
from hushtable.analyst.analysing.prompt import examples_of
from hushtable.analyst.analysing.requesting import Requester
from hushtable.analyst.analysis_call import Call
from hushtable.analyst.facts.finding import find_facts
from hushtable.analyst.taught import Definition, Taught
from hushtable.sources.frames import table_of
from hushtable.workspace import file_format
from hushtable.workspace.exports import carried
from hushtable.workspace.exports.notebook import save_notebook
from hushtable.workspace.rerunning import rerun_answer
from hushtable.workspace.saving import source_of
from hushtable.workspace.workspace import Workspace
from hushtable_kernel.client import CodeStoppedError
from hushtable_kernel.inside.screening import screen
from hushtable_methods.analyses import ANALYSES
from tests.analyses import generated
from tests.analyses.harbour import TODAY, harbour_tables
from tests.support import SCRIPTED, Scripted, opened

EXAMPLES = [each for method in ANALYSES.values() for each in examples_of(method).items()]


@pytest.fixture(scope="module")
def harbour():
    workspace = Workspace()
    workspace.today = TODAY
    workspace.set_tables(table_of(name, rows) for name, rows in harbour_tables().items())
    yield workspace
    workspace.close()


def requested(workspace, request, method, reply, about=(), last=None):
    """Gives the answer, and the model."""
    desk, model = workspace.desk(threading.Event()), Scripted(reply)
    views = [view for view in desk.tables.views if not about or view.name in about]
    facts = find_facts(request, views, (), workspace.taught.definitions)
    steps = Requester(model, SCRIPTED, desk, facts, last).analyse(method)
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value, model


def allows(grammar, text):
    tokenizer = llguidance.LLTokenizer("byte")
    matcher = llguidance.LLMatcher(tokenizer, grammar, log_level=0)
    return matcher.consume_tokens(tokenizer.tokenize_str(text)) and matcher.is_accepting()


def test_every_example_can_be_written_and_gives_a_finding(harbour):
    for request, call in EXAMPLES:
        answer, model = requested(harbour, request, call.method, call.written, call.tables)
        assert all(allows(each.grammar, call.written) for each in model.requests), request
        assert answer.status == "answered" and answer.value is not None, request
        assert answer.call.arguments.items() >= call.arguments.items()
        assert call_in(answer.code, harbour.desk(None).tables) == answer.call


def test_the_model_can_write_only_what_the_table_and_the_request_have(harbour):
    reply = "explain_change(rentals, how='total', amount='Fare', period='May', against='April')"
    _, model = requested(harbour, "Why was May below April?", "explain_change", reply, ["rentals"])
    grammar = model.requests[0].grammar
    assert allows(grammar, reply)
    for right, wrong in (
        ("Fare", "Harbour"),
        ("April", "June"),
        ("April", "May"),
        (", against='April'", ""),
    ):
        assert not allows(grammar, reply.replace(right, wrong))


@pytest.mark.parametrize(
    ("request_", "periods"),
    [
        ("from Feb to the second quarter of 2024", ("February", "Q2 2024")),
        ("In 2024, what may explain May?", ("May 2024",)),
        ("YTD, and over the coming three months", ("year to date", "next 3 months")),
        ("on 3 June 2025", ("2025-06-03",)),
        ("Mar-24 against Q1'23 and FY22", ("March 2024", "Q1 2023", "2022")),
        ("2024/25 against 2023-06", ("2024/25", "2023-06")),
    ],
)
def test_periods_are_found_as_people_write_them(request_, periods):
    assert mentioned_in(request_).periods == periods


@pytest.mark.parametrize(("request_", "ranges"), [
    ("March and June", ()), ("between March and June", ("March to June",)),
    ("December and January", ("December to January",)), ("2023 and 2025", ()),
    ("2024 and 2025", ("2024 to 2025",)),
])  # fmt: skip
def test_two_periods_are_a_range_only_if_nothing_is_left_out(request_, ranges):
    assert mentioned_in(request_).ranges == ranges


def test_a_gap_to_a_budget_in_another_table_is_explained_from_both(harbour):
    reply = "explain_change(costs, how='total', period='May', against='plan')"
    answer, _ = requested(
        harbour, "Why so far over in May?", "explain_change", reply, ["costs", "allowances"]
    )
    assert (answer.call.method, answer.sources) == ("compare_budget", ("costs", "allowances"))


def test_a_follow_up_may_keep_what_was_said_before_and_a_value_left_out_is_doubted(harbour):
    reply = "explain_change(rentals, how='total', amount='Fare', period='May')"
    first, _ = requested(harbour, "Why did Oban fall in May?", "explain_change", reply, ["rentals"])
    assert (first.status, first.doubt) == (
        "unsure",
        "You named “Oban”, but this is for every Harbour.",
    )
    reply = reply.replace(")", """, where="[Harbour] = 'Wick'")""")
    second, model = requested(harbour, "And Wick?", "explain_change", reply, ["rentals"], first)
    assert allows(model.requests[0].grammar, reply) and second.status == "answered"


def test_a_value_of_a_parent_table_can_pick_the_rows_and_is_doubted_if_left_out():
    rentals = harbour_tables()["rentals"]
    ports = pd.DataFrame({"Harbour": ["Oban", "Wick"], "Coast": ["Atlantic", "Northern"]})
    with contextlib.closing(Workspace()) as workspace:
        workspace.today = TODAY
        workspace.set_tables([table_of("rentals", rentals), table_of("harbours", ports)])

        def asked(where=""):
            reply = f"explain_change(rentals, how='total', amount='Fare', period='May'{where})"
            answer, model = requested(
                workspace, "Why is Atlantic down in May?", "explain_change", reply
            )
            assert allows(model.requests[0].grammar, reply)
            return answer

        assert asked().doubt == "You named “Atlantic”, but this is for every Coast."
        picked = asked(", where=\"[Coast] = 'Atlantic'\"")
        direct = Call(
            picked.call.method, "rentals", picked.call.arguments | {"where": "[Harbour] = 'Oban'"}
        )
        expected = workspace.analyse(direct, threading.Event())
        assert picked.status == "answered" and picked.value.rows == expected.value.rows


def test_a_budgets_line_that_is_named_cannot_be_left_out(harbour):
    reply = "compare_budget(costs, budget=allowances, only=['Fuel'], show='amount left')"
    _, model = requested(
        harbour, "What is left for fuel?", "compare_budget", reply, ["costs", "allowances"]
    )
    grammar = model.requests[0].grammar
    assert allows(grammar, reply) and not allows(grammar, reply.replace(" only=['Fuel'],", ""))


@pytest.mark.parametrize(("reply", "said"), [
    ("compare_budget(costs, budget=allowances, without=['Fuel'], show='table')", "total without Fuel"),
    ("compare_budget(costs, budget=allowances, only=['Fuel'], show='table')", "Fuel was"),
    ("""explain_change(costs, how='total', where="[Item] <> 'Fuel'")""", "is not “Fuel”"),
    ("""explain_change(costs, how='total', against='plan', where="[Item] <> 'Fuel'")""", "total without Fuel"),
    ("""explain_change(costs, how='total', where="[Item] = 'Fuel'")""", "is “Fuel”"),
])  # fmt: skip
def test_a_named_value_can_be_left_out_or_kept_as_the_model_says(harbour, reply, said):
    request, method = "How did we do, as to fuel?", reply.partition("(")[0]
    answer, model = requested(harbour, request, method, reply, ["costs", "allowances"])
    assert allows(model.requests[0].grammar, reply)
    assert answer.status == "answered" and said in answer.text


@pytest.mark.parametrize(("where", "kept"), [
    ("[Harbour] <> 'Wick'", "[Harbour] <> 'Wick'"),
    ("[Harbour] = 'Oban'", None),
    ("[Harbour] <> 'Wick' AND [Harbour] <> 'Oban'", "[Harbour] <> 'Wick'"),
])  # fmt: skip
def test_a_condition_on_the_compared_column_may_leave_out_another_group(workspace, where, kept):
    opened(workspace, rentals={"Harbour": ["Oban", "Wick", "Ayr"] * 20, "Fare": [9, 5, 7, 8] * 15})
    reply = f"rank_drivers(rentals, outcome='Harbour', counts_as=['Oban'], where={where!r})"
    request = "Leaving out Wick, what marks trips from Oban?"
    answer, _ = requested(workspace, request, "rank_drivers", reply)
    assert answer.call.arguments.get("where") == kept


def test_a_month_or_year_inside_a_named_value_is_no_period():
    request = "Why did June Carter sell fewer Model 2000 in May 2024?"
    assert mentioned_in(request, ["June Carter", "Model 2000", "May 2024"]).periods == ("May 2024",)


def test_a_financial_year_that_is_not_heeded_is_said(harbour, stop, monkeypatch):
    years = "rentals['Day'].dt.to_period('Y-MAR').dt.year"
    rule = Definition("financial year", "", "calendar", "rentals", years)
    monkeypatch.setattr(harbour, "taught", Taught((rule,)))
    by_quarter, by_month = (
        harbour.analyse(Call("explain_change", "rentals", {"period": each}), stop)
        for each in ("Q2", "May")
    )
    assert "not by your financial year" in by_quarter.doubt and by_month.status == "answered"
    request, reply = "Why the fall this financial year?", "explain_change(rentals, how='total')"
    answer, _ = requested(harbour, request, "explain_change", reply, ["rentals"])
    assert "“this financial year”" in answer.doubt and answer.doubts_request


def test_what_cannot_fit_goes_the_ordinary_way_and_a_period_without_rows_is_said(harbour):
    answer, model = requested(harbour, "Reconcile", "reconcile_tables", "", ["rentals"])
    assert (answer, model.requests) == (None, [])
    reply = "explain_change(rentals, how='total', period='May 2019')"
    answer, _ = requested(
        harbour, "Why the fall in May 2019?", "explain_change", reply, ["rentals"]
    )
    assert (answer.status, answer.text[:32]) == ("declined", "There are no rows for May 2019. ")


def test_it_is_saved_whole_and_moves_on_with_next_months_file(workspace, stop):
    trips = generated.noise(0)
    workspace.set_tables([table_of("trips", trips[trips["Day"] < "2025-08-01"])])
    calls = (Call("explain_change", "trips"), Call("judge_difference", "trips"))
    answers = tuple(workspace.analyse(call, stop) for call in calls)
    saved = file_format.Saved(tuple(map(source_of, workspace.tables)), (), answers, ())
    again = file_format.decode(file_format.encode(saved), "work")
    assert again.answers[1].details.rows == answers[1].details.rows
    assert [each.call for each in again.answers] == [each.call for each in answers]
    workspace.set_tables([table_of("trips", trips.assign(Revenue=1e6))])
    fresh = rerun_answer(workspace, again.answers[0], again.sources, stop)
    assert "July 2025 against June" in answers[0].reading
    assert fresh.reading.startswith("Amount: August 2025 against July")
    assert fresh.chart.spec.mark == "waterfall"
    stop.set()
    with pytest.raises(CodeStoppedError):
        workspace.analyse(calls[0], stop)


def test_a_notebook_finds_the_same_without_hushtable(harbour, tmp_path, stop):
    firsts = {call.method: call for _, call in reversed(EXAMPLES)}
    answers = [harbour.analyse(call, stop) for call in firsts.values()]
    for answer in answers:
        screen(ast.parse(ending_in(answer.code, "as_data(9)")), ())
    save_notebook(harbour.tables, answers, file := tmp_path / "work.ipynb")
    cells = (
        "".join(c["source"])
        for c in json.loads(file.read_text())["cells"]
        if c["cell_type"] == "code"
    )
    barred = "import sys; sys.modules['hushtable_methods'] = sys.modules['msgspec'] = None"
    (tmp_path / "work.py").write_text("\n".join([barred, *cells]), "utf-8")
    printed = subprocess.check_output(
        [sys.executable, "-Xutf8", "work.py"], cwd=tmp_path, encoding="utf-8"
    )
    # The overview goes on to name the other tables.
    assert all(answer.text.split("\n")[0] in printed for answer in answers)


def test_no_two_modules_define_a_name_since_a_notebook_has_them_all_in_one_place():
    names = Counter(
        node.id if isinstance(node, ast.Name) else node.name
        for file in carried._modules(carried.files(carried.PACKAGE))
        for part in ast.parse(file.read_text("utf-8")).body
        for node in (ast.walk(part.targets[0]) if isinstance(part, ast.Assign) else [part])
        if isinstance(node, ast.Name | ast.FunctionDef | ast.ClassDef)
    )
    used = set(re.findall(r"\w+", carried.source_of(ANALYSES)))
    assert [name for name in used if names[name] > 1] == []


def test_the_api_analyses_without_a_model(shop_file):
    with hushtable.open(shop_file) as session:
        answer = session.analyse(
            "measure_concentration", by="Item", amount="Price", show="how many make that percent"
        )
        assert (answer.value, answer.details["Item"][0]) == (2, "Desk")
        assert "$455" in answer.text
        with pytest.raises(hushtable.HushtableError, match="no column “Cost”"):
            session.analyse("explain_change", amount="Cost")
