"""Letters stand for tokens."""

from hushtable_models.engine.guesses import Guesser


def guessed(prompt, written="", drafts=(), count=3):
    guesser = Guesser(list(prompt.encode()), [list(draft.encode()) for draft in drafts])
    return bytes(token for token, _ in guesser.guess(list(written.encode()), count)).decode()


def test_what_followed_in_the_prompt_is_guessed_again():
    assert guessed("price sum;", "pr") == "ice"


def test_nothing_is_guessed_after_a_new_token():
    assert guessed("price sum;", "z") == ""


def test_of_two_matches_the_later_wins():
    assert guessed("a1 a2;", "a", count=1) == "2"


def test_a_longer_match_beats_a_later_one():
    assert guessed("xya1 a2" + "." * 50, "xya", count=1) == "1"


def test_a_draft_beats_the_prompt_and_the_drafts_after_it():
    assert guessed("=old =", drafts=["new", "two"]) == "new"


def test_the_draft_that_the_reply_follows_is_kept_to():
    assert guessed("=", "su", drafts=["mean", "sum()"]) == "m()"


def test_a_reply_that_repeats_itself_is_guessed_from_itself():
    assert guessed("=", "abcab", count=2) == "ca"


def test_each_further_guess_is_less_likely():
    chances = [chance for _, chance in Guesser([0], [[1, 2, 3]]).guess([], 9)]
    assert 1 > chances[0] > chances[1] > chances[2] > 0
