import pytest

from hushtable.sources.opening import Opener
from hushtable.sources.options import ImportOptions
from hushtable.sources.source import Document
from hushtable.workspace import file_format, saving
from tests.documents.report import FACTS, pages, write_pdf
from tests.support import answer_to, open_files

TOTAL, SEARCH = "answer = df['Units'].sum()", "search_documents()"


@pytest.fixture(scope="module")
def report(qapp, tmp_path_factory):
    return open_files(write_pdf(tmp_path_factory.mktemp("pdf") / "Annual report.pdf", pages()[0]))


@pytest.fixture
def desk(workspace, report, shop_file):
    workspace.set_tables([*open_files(shop_file), *report])
    return workspace


def test_the_right_page_is_cited_with_a_table_open_too(desk, reference_model):
    desk.model = reference_model
    for (_, question), page in list(zip(FACTS, pages()[1], strict=True))[::10]:
        assert answer_to(desk, question).citations[0].page == page
    assert answer_to(desk, "How many units did we sell in total?").value == 24


def test_the_answer_is_the_documents_own_sentence(desk, tmp_path):
    answer = answer_to(desk, FACTS[7][1], SEARCH)
    assert answer.text == f"“{FACTS[7][0]}” (Annual report.pdf, page {pages()[1][7]})"
    saved = file_format.decode(file_format.encode(saving.snapshot(desk, tmp_path)), "saved")
    assert saved.answers[0].citations == answer.citations


BRANCHES = """# {town} branch

Trade was steady, and the team kept its mind on service. {routine}

## Premises

The lease runs until {year}. The building was painted in spring. It has {year} square feet.
"""


@pytest.mark.parametrize(("question", "quote"), [
    ("How long does the lease run in Hull?", "The lease runs until 2032."),
    ("How many square feet has the Hull branch?", "The building was painted in spring. It has 2032 square feet."),
])  # fmt: skip
def test_a_heading_says_what_the_sentences_under_it_are_about(workspace, tmp_path, question, quote):
    routine = "Costs were reviewed in the light of demand. " * 20
    towns = enumerate(("Leeds", "York", "Hull", "Bath"), 2030)
    text = "".join(BRANCHES.format(town=town, year=year, routine=routine) for year, town in towns)
    (file := tmp_path / "branches.md").write_text(text)
    workspace.set_tables(open_files(file))
    answer = answer_to(workspace, question, SEARCH)
    assert answer.text == f"“{quote}” (branches.md, page 1, under “Hull branch”)"
    assert answer_to(workspace, "What rent does Hull pay?", SEARCH).status != "answered"


def test_a_question_for_the_table_goes_to_the_table(desk):
    answer = answer_to(desk, "How many units did we sell in total?", TOTAL)
    assert (answer.value, answer.citations) == (24, ())


def test_a_vain_search_goes_back_to_the_model_only_if_a_column_is_named(desk):
    assert answer_to(desk, "How many units did we sell in total?", SEARCH, TOTAL).value == 24
    assert answer_to(desk, "Which football club?", SEARCH, TOTAL).status == "declined"


def test_what_the_tables_lack_is_looked_for_in_the_documents(desk):
    assert answer_to(desk, FACTS[7][1], 'missing("that")').citations[0].quote == FACTS[7][0]
    assert answer_to(desk, "Which football club?", 'missing("clubs")').status == "declined"


def test_a_figure_copied_from_a_passage_gives_way_to_the_passage(desk):
    assert answer_to(desk, FACTS[0][1], "answer = 14.2").value == FACTS[0][0]


def test_what_no_passage_speaks_of_is_declined(workspace, report):
    workspace.set_tables(report)
    answer = answer_to(workspace, "Which football club do we sponsor?", SEARCH)
    assert answer.status == "declined"
    assert "“football”" in answer.text


def test_a_scan_and_a_damaged_pdf_are_named_and_the_rest_opens(qapp, tmp_path, shop_file):
    scan, cut = write_pdf(tmp_path / "scan.pdf", [[], []]), tmp_path / "cut.pdf"
    cut.write_bytes(scan.read_bytes()[:200])
    with Opener() as opener:
        tables, problems = opener.open_all([scan, cut, shop_file], ImportOptions())
    assert [table.name for table in tables] == ["shop"]
    assert "looks like a scan" in problems[0]
    assert "damaged PDF" in problems[1]


@pytest.mark.parametrize(("text", "is_prose"), [
    ("The firm moved to York in May, and it has grown since.\nIt now has forty staff, most of them drivers.\n", True),
    ("Acme has agreed to buy its rival for an undisclosed sum.", True),
    ("Town,Remark\nYork,the lamp came late and was broken\nHull,all was well with it\n", False),
    ("Town\tUnits\nYork\t2\n", False),
    ("Town\nYork\nHull\n", False),
])  # fmt: skip
def test_a_text_file_is_a_document_only_if_it_is_prose(tmp_path, text, is_prose):
    (file := tmp_path / "saved.txt").write_text(text)
    assert isinstance(open_files(file)[0], Document) == is_prose


def test_a_data_dictionary_explains_columns(workspace, tmp_path):
    (tmp_path / "parts.csv").write_text("Part,LT\nBolt,3\nNut,9\n")
    (tmp_path / "fields.md").write_text(
        "# Fields\n\n- Part: the item's name\n- LT: days until delivery\n"
    )
    workspace.set_tables(open_files(tmp_path))
    assert "days until delivery" in answer_to(workspace, "What does LT mean?", SEARCH).text
    answer = answer_to(
        workspace, "What is the average days until delivery?", "answer = df['LT'].mean()"
    )
    assert (answer.value, answer.citations) == (6, ())
    assert "Note: LT: days until delivery" in workspace.model.prompts[0]


def test_a_number_at_the_start_of_a_line_may_end_a_sentence(tmp_path):
    lease = "The firm has had its workshop by the river for many years, and the lease runs until"
    (file := tmp_path / "lease.md").write_text(
        f"{lease}\n2049. It covers:\n1. The yard\n2. The shed\n"
    )
    lines = open_files(file)[0].rows.arrow["Passage"][0].as_py().splitlines()
    assert lines[:2] == [f"{lease} 2049.", "It covers:"] and lines[-1].endswith("The shed")
