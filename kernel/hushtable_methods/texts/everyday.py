"""Everyday English that could be taken for a name: at the start of a note, or where a name is spelt alike."""

# A word that is a common name in one of its forms, such as "read" or "chase", does not belong here.
_PLAIN_VERBS = """
accept add adjust advise agree allow amend answer apologise apply approve arrange arrive ask assess
assign attach attend avoid await be become begin bring buy call cancel change charge check clarify
collect come complete confirm consider contact continue copy correct cover create credit decide
decline delay delete deliver discharge discuss dispatch do drop email ensure enter escalate exchange
expect explain extend feel fill find finish fix follow forward get give go happen have help improve
include increase inform inspect install investigate invite invoice issue join keep know leave let
like look lose make meet mention monitor move need note notify offer open order pay phone pick plan
prefer prepare print proceed process provide put query raise reach reassess rebook receive record
reduce refer refund refuse reject remain remind remove renew repair repeat replace reply report
request require reschedule resend resolve respond retry return review run say schedule see seem send
set share show sign sort speak start stay stop submit suggest supply take talk tell text think
transfer try update upgrade upload use verify visit want work write
"""
_OTHER_OPENINGS = """
according actually afterwards already although always another anyone apparently because currently
either everyone everything finally however initially instead its later many maybe meanwhile much
neither never nobody nothing now often once only otherwise overall perhaps previously recently
several someone something sometimes then therefore though unable unfortunately unless usually
whether while within yet became began bought brought came felt found gave given got kept knew lost
taken took tried tries applied replied stopped went written wrote
"""
BARE_VERBS = frozenset(_PLAIN_VERBS.split())
_MODALS = frozenset(("will", "may"))
_AFTER_A_MODAL = BARE_VERBS | {"not", "also", "never", "probably", "still"}
# In "did Will call" and "let Will know" a name has a bare verb after it too.
_BEFORE_A_NAME = frozenset(
    ("did", "does", "can", "could", "should", "would", "will", "let", "make", "made", "have", "had",
     "help", "helped", "saw", "heard", "to", "for", "from", "with", "by", "ask", "asked", "tell", "told")
)  # fmt: skip
_SUBJECT_PRONOUNS = frozenset(("i", "we", "he", "she", "they"))


def _forms_of(verb: str) -> tuple[str, ...]:
    stem = verb.removesuffix("e")
    # Words as short as Do, Go and See are names in many languages.
    return (verb, f"{verb}s", f"{stem}ed", f"{stem}ing") if len(verb) > 3 else ()


NEVER_NAMES = frozenset(
    (*_OTHER_OPENINGS.split(), *(form for verb in BARE_VERBS for form in _forms_of(verb)))
)


def is_used_as_verb(before: str, word: str, after: str) -> bool:
    """Whether the words on either side show that this is no name, as in "we hope" and "will call".

    A side is empty if a mark or the text's end stands there.
    """
    if before and not word.islower():
        return False
    if before.lower() in _SUBJECT_PRONOUNS:
        return True
    is_modal = word.lower() in _MODALS and after in _AFTER_A_MODAL
    return is_modal and before.lower() not in _BEFORE_A_NAME
