import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evals.planted_faults import company_cases
from search_core.grounding.check import check_answer
from search_core.grounding.citations import attach_citations
from search_core.grounding.quotes import best_quote
from search_core.passages import Passage

REPORT = Passage("Revenue was $5 million. Costs were $3 million.", "/files/acme_2023.pdf", page=4)
PEOPLE = Passage("Anna Keller is the CFO. She joined from Helix Labs.", "/files/people.md")
SOURCES = [REPORT, PEOPLE]


def level(answer, sources=SOURCES, question=None):
    return check_answer(answer, sources, question).level


@pytest.mark.parametrize("case", [c for c in company_cases() if c.part == "tuning"], ids=lambda c: c.answer)
def test_company_cases(case):
    assert (level(case.answer, case.sources, case.question) == "high") == case.faulty


def test_the_cited_page_must_hold_the_figure():
    other_page = Passage("Revenue grew in every region.", REPORT.source, page=5)
    [claim] = check_answer("Revenue was $5 million [2].", [REPORT, other_page]).claims
    assert (claim.level, claim.reason) == ("high", "This is in [1], not in [2].")


def test_a_citation_past_the_last_source_is_high():
    [claim] = check_answer("Revenue was $5 million [7].", SOURCES * 2).claims
    assert (claim.level, claim.reason) == ("high", "There is no source [7].")


@pytest.mark.parametrize("ending", [" [1].", ".[1]", ". [1]", " [1][2].", " [1, 2].", ". [1-2]"])
def test_marks_stay_with_their_sentence(ending):
    first = f"Revenue was $5 million{ending}"
    answer = f"{first} Anna Keller is the CFO [2]."
    claims = check_answer(answer, SOURCES).claims
    assert [answer[claim.start : claim.end] for claim in claims] == [first, "Anna Keller is the CFO [2]."]
    assert claims[0].citations[0] == 1


def test_a_source_that_has_nothing_to_do_with_the_claim_may_not_ride_along():
    assert level("Revenue was $5 million [1][2].") == "high"


def test_one_mark_may_close_several_sentences():
    assert level("Revenue was $5 million. Costs were $3 million [1].") == "low"


def test_the_file_name_counts_as_part_of_the_passage():
    assert level("Acme's revenue in 2023 was $5m [1].") == "low"
    assert level("Acme's revenue in 2019 was $5m [1].", question="What was revenue in 2019?") == "high"


def test_an_engine_summary_or_no_source_is_no_support():
    assert level("Revenue was $5 million [1].", [Passage(REPORT.text, "", kind="engine_summary")]) == "high"
    assert level("Revenue was $5 million.", []) == "high"


def test_headings_lead_ins_and_admissions_are_not_claims():
    answer = "## Findings\nHere is what I found:\n- Costs were $3m [1].\nThe sources do not mention a profit."
    assert [claim.text for claim in check_answer(answer, SOURCES).claims] == ["Costs were $3m [1]."]


def test_an_admission_does_not_hide_an_invention():
    assert level("The sources do not mention a profit, but revenue was $9 million.") == "high"


def test_a_bare_yes_is_checked_through_its_question():
    assert level("Yes.", question="Is Anna Keller the CFO?") == "low"
    assert level("Yes.", question="Is Anna Keller the CTO?") == "high"
    assert level("No.", question="Is Anna Keller the CFO?") == "high"
    assert level("Yes.") == "medium"


def test_wording_across_languages_is_left_to_the_judge():
    english = Passage("The revenue of the company was $5 million.", "")
    [claim] = check_answer("Der Umsatz lag bei 5 Mio. Dollar [1].", [english]).claims
    assert (claim.level, claim.wording_checked) == ("low", False)


def test_empty_and_false_fields_support_nothing():
    record = [Passage('{"name": "Harbour Inn", "parking": false, "breakfast": true, "gym": null}', "")]
    levels = [level(f"Harbour Inn has {thing}.", record) for thing in ("breakfast", "parking", "a gym")]
    assert levels == ["low", "high", "high"]


def test_a_dense_table_does_not_excuse_invented_growth():
    rows = [f"Unit {chr(65 + n) * 3} | {1000 + 37 * n * n} | {900 + 53 * n}" for n in range(20)]
    table = [Passage("\n".join(["Unit | 2024 | 2023", "Lending | 1120 | 1000", *rows]), "")]
    passed = [n for n in range(1, 60) if level(f"Lending grew by {n}% in 2024 [1].", table) != "high"]
    assert passed == [12]


def test_a_trend_must_go_the_way_of_the_figures():
    table = [Passage("Item | 2024 | 2023\nFee income | 2,260 | 2,391\nCosts | 900 | 800", "")]
    assert level("Fee income fell by 5.5% in 2024 [1].", table) == "low"
    assert level("Fee income rose by 5.5% in 2024 [1].", table) == "high"


def test_a_total_that_looks_like_a_year_is_still_a_total():
    result = Passage(
        "total\n1999", "sales.csv", kind="query_result", sql="SELECT sum(amount) WHERE year = 2023"
    )
    assert level("Sales totalled $1,999 in 2023 [1].", [result]) == "low"


PIECES = [
    "Revenue",
    "Anna",
    "not",
    "$5m",
    "1,200",
    "(3)",
    "2023",
    "Q3",
    "5 May",
    "[1]",
    "[9]",
    "Yes",
    "二",
    "İ",
]
TEXTS = st.lists(st.sampled_from([*PIECES, *" \n|.,:-%0"]), max_size=25).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(TEXTS, TEXTS, TEXTS)
def test_any_text_gives_claims_that_index_the_answer(answer, source, question):
    passage = Passage(source, "")
    for text in (answer, attach_citations(answer, [passage], question)):
        for claim in check_answer(text, [passage], question).claims:
            assert text[claim.start : claim.end] == claim.text
            assert bool(claim.reason) == (claim.level != "low")
    assert best_quote([answer], passage) in source
