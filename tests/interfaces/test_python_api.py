import asyncio

import pytest

from agentic_search import AgenticSearchError
from evals.stand_ins.model import plan, says
from evals.stand_ins.web import article

QUESTION = "What is the budget of Project Kestrel?"
SENTENCE = "The budget of Project Kestrel is EUR 2.4 million"


async def test_the_async_twins(assistant, model, tmp_path):
    model.script(answer=says(("EUR 2.4 million", SENTENCE)))
    (tmp_path / "note.txt").write_text("The gate code is 4711.")
    assert len((await assistant.aindex(tmp_path / "note.txt")).added) == 1
    assert (await assistant.asearch("gate code", top=1))[0].text == "The gate code is 4711."
    assert (await assistant.acheck("The code is 4712.", ["The code is 4711."])).level == "high"
    *events, result = [event async for event in assistant.astream(QUESTION)]
    assert "".join(event.text for event in events if event.type == "token") == result.answer
    results = await asyncio.gather(*(assistant.aask(QUESTION, thread=f"t{n % 2}") for n in range(4)))
    assert {each.answer for each in results} == {assistant.ask(QUESTION).answer}


async def test_an_async_callback_runs_on_the_callers_loop(assistant, model, web):
    web.pages = {"/": article("Rates", "The rate is 4.25% today.")}
    model.script(plan=plan(("rate today", "WebSearch")), answer=says("The rate is 4.25%"))
    loop = asyncio.get_running_loop()

    async def approve(request):
        return asyncio.get_running_loop() is loop

    assert (await assistant.aask("what is the rate today?", approve=approve)).status == "answered"


def test_a_misspelt_option_is_refused_and_does_not_widen_the_search(assistant):
    with pytest.raises(AgenticSearchError, match="no option doc"):
        assistant.ask("What is the budget?", doc="projects.html")
