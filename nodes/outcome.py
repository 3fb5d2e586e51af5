"""What a turn has to show: its status, its answer, and what it could not do."""

from collections.abc import Mapping

from nodes.state import State
from search_core.evidence.coverage import plausibly_cover, share_held
from search_core.evidence.findings import passages_of
from search_core.evidence.gaps import in_the_askers_words
from search_core.grounding.final_answer import FinalAnswer, keep_supported, quote_sources
from search_core.grounding.quotes import best_quote
from search_core.grounding.verdict import Claim
from search_core.passages import Passage, describe_place
from search_core.planning.parts import final_questions
from search_core.ranking.versions import newest_counterpart
from search_core.result import Result, Status
from search_core.settings.root import Settings
from search_core.settings.tools import WEB
from search_core.text.phrases import phrases_in
from search_core.text.sentences import split_sentences
from search_core.text.words import search_terms

_ANSWERED_SHARE = 0.6


def outcome_of(state: State, settings: Settings) -> Result:
    say = phrases_in(state["reply_language"])
    if state["route"] == "chat":
        return Result(status="answered", answer=state["draft"])
    if state["route"] in ("task", "knowledge"):
        return Result(status="answered", answer=f"{state['draft']}\n\n{say['own_knowledge']}".strip())

    sources = [Passage(**fields) for fields in state["sources"]]
    claims = [Claim(**fields) for fields in state["claims"]]
    final = keep_supported(state["draft"], claims, sources, settings.evaluation_config.kept_levels, say)
    if final.claims:
        removed = [say["claims_removed"]] * (len(final.claims) < len(claims))
        return _result(
            "answered",
            final,
            [*removed, *_conflicts(final, state, say), *_open_parts(final.text, state, say)],
            state,
            say,
        )
    if claims and any(
        plausibly_cover(asked, sources) for asked in [state["question"], *final_questions(state["parts"])]
    ):
        return _result(
            "not_found", quote_sources(state["question"], sources, say["quotes_instead"]), [], state, say
        )
    if _errors(state):
        return Result(status="failed", answer=f"{say['search_failed']} {_errors(state)[0]}")
    result = _result("not_found", FinalAnswer(say["not_found"], [], []), [], state, say)
    return result.model_copy(update={"notes": _closest_passage(state["question"], sources)})


def _closest_passage(question: str, sources: list[Passage]) -> list[str]:
    """So that a user can see why a search that found passages gave no answer."""
    if not plausibly_cover(question, sources[:1]):
        return []
    place = describe_place(sources[0].source, sources[0].page, sources[0].place, sources[0].kind)
    return [f"The closest passage is in {place}: “{' '.join(best_quote([question], sources[0]).split())}”"]


def _result(
    status: Status, final: FinalAnswer, remarks: list[str], state: State, say: Mapping[str, str]
) -> Result:
    # Beside an answer the cause is enough. `searches` has the rest.
    causes = (split_sentences(error)[0] if final.claims else error for error in _errors(state))
    remarks = [*remarks, *(f"{say['search_failed']} {cause}" for cause in causes)]
    if state["refusal"] == "unattended":
        status = "needs_approval"
    elif state["withheld"] and status == "not_found":
        status = "declined"
    if state["withheld"]:
        nothing_sent = "approval_expired" if state["refusal"] == "expired" else "web_not_searched"
        remarks.append(say["some_not_sent" if state["any_approved"] else nothing_sent])
    on_the_web = {p["source"] for f in state["findings"] if f["type"] == WEB for p in f["passages"]}
    return Result(
        status=status,
        answer="\n\n".join([final.text, *remarks]),
        citations=[c.model_copy(update={"from_web": c.source in on_the_web}) for c in final.citations],
        claims=final.claims,
        hallucination=final.level if final.claims else None,
    )


def _conflicts(final: FinalAnswer, state: State, say: Mapping[str, str]) -> list[str]:
    """Where a cited passage reads differently in another version of its document."""
    found = list(dict.fromkeys(passage for finding in state["findings"] for passage in passages_of(finding)))
    cited = {citation.passage for citation in final.citations}
    pairs = [(old, newest_counterpart(old, found)) for old in found]
    return list(
        dict.fromkeys(
            say["older_version"].format(old=old.source_name, new=new.source_name)
            for old, new in pairs
            if new and new.text != old.text and cited & {old.text, new.text}
        )
    )


def _open_parts(answer: str, state: State, say: Mapping[str, str]) -> list[str]:
    """A part counts as answered where the answer takes up its words, whatever the search made of it."""
    held = set(search_terms(answer))
    missing = [part["question"] for part in state["parts"] if part["status"] == "missing"]
    unanswered = [
        part for part in missing if len(state["parts"]) > 1 and share_held(part, held) < _ANSWERED_SHARE
    ]
    asked = final_questions(state["parts"])
    gaps = [
        in_the_askers_words(gap, asked if len(asked) > 1 else [state["question"]]) for gap in state["gaps"]
    ]
    return [f"{say['part_not_found']} {part}" for part in dict.fromkeys(unanswered + gaps)]


def _errors(state: State) -> list[str]:
    return list(dict.fromkeys(finding["error"] for finding in state["findings"] if finding["error"]))
