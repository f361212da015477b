from tests.support import answer_to, open_files


def test_different_currencies_are_not_added_up_unsaid(workspace, tmp_path):
    (file := tmp_path / "claims.csv").write_text(
        "Claim,Paid\nHotel,$420\nTrain,€86\nTaxi,$31\n", "utf-8"
    )
    workspace.set_tables(open_files(file))
    answer = answer_to(workspace, "What was paid in all?", "answer = df['Paid'].sum()")
    assert (answer.status, answer.value) == ("unsure", 537) and "Paid mixes $" in answer.doubt
