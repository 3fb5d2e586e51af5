import pytest

from search_core.grounding.check import check_answer
from search_core.grounding.citations import attach_citations
from search_core.grounding.marks import cited_numbers, renumber, strip_marks
from search_core.grounding.quotes import best_quote
from search_core.passages import Passage

SOURCES = [
    Passage("The year was calm. Revenue was 1,500 million euros. We moved offices. Costs fell.", "a.md"),
    Passage("Project Heron is led by Mira Osei.", "b.md"),
    Passage("Mira Osei works in the Rotterdam office.", "c.md"),
]


@pytest.mark.parametrize(
    ("draft", "marked"),
    [
        ("Revenue was €1.5bn.", "Revenue was €1.5bn [1]."),
        ("Revenue was €1.5bn. [3]", "Revenue was €1.5bn [1]."),
        ("Revenue [1] was €1.5bn [7].", "Revenue was €1.5bn [1]."),
        (
            "- Costs fell\n- Mira Osei leads Project Heron",
            "- Costs fell [1]\n- Mira Osei leads Project Heron [2]",
        ),
        (
            "Project Heron is led by Mira Osei, who works in Rotterdam.",
            "Project Heron is led by Mira Osei, who works in Rotterdam [2][3].",
        ),
        ("I could not find the profit.", "I could not find the profit."),
    ],
)
def test_each_claim_gets_the_fewest_right_marks(draft, marked):
    assert attach_citations(draft, SOURCES) == marked
    assert attach_citations(marked, SOURCES) == marked
    assert check_answer(marked, SOURCES).level == "low"


def test_an_unsupported_claim_still_fails_with_a_reason():
    [claim] = check_answer(attach_citations("Revenue was €1.8bn.", SOURCES), SOURCES).claims
    assert claim.level == "high"
    assert "€1.8bn" in claim.reason


def test_joining_two_passages_does_not_move_a_figure_to_another_company():
    filings = [
        Passage("Net revenue was $5 million.", "acme.pdf", title="Acme annual report"),
        Passage("Net revenue was $7 million.", "globex.pdf", title="Globex annual report"),
    ]
    wrong, right = (
        "Acme's net revenue was $7 million.",
        "Acme had $5 million of net revenue and Globex $7 million.",
    )
    assert check_answer(attach_citations(wrong, filings), filings).level == "high"
    assert check_answer(attach_citations(right, filings), filings).level == "low"


def test_marks_are_read_stripped_and_renumbered():
    text = "A [3][1]. B [1, 4] in [2023]."
    assert cited_numbers(text) == [3, 1, 4]
    assert strip_marks(text) == "A. B in [2023]."
    assert renumber(text, {3: 1, 1: 2}) == "A [1][2]. B [2] in [2023]."


def test_a_quote_is_the_shortest_run_that_holds_the_claims():
    assert best_quote(["It came to €1.5bn [1]."], SOURCES[0]) == "Revenue was 1,500 million euros."
    assert best_quote(["Revenue was €1.5bn.", "Costs fell."], SOURCES[0]) == SOURCES[0].text[19:]
    assert best_quote(["Nothing alike."], SOURCES[0]) == "The year was calm."
