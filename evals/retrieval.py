"""How often the evidence is in the top 5, with no chat model, beside a stock vectors-only search.

python -m evals.retrieval --data FOLDER [--sets NAME ...] [--work FOLDER] [--config FILE] [--postgres URL]

With --postgres, each index is moved into a scratch database on that server, and searched there.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import faiss
import pypdfium2
from langchain_text_splitters import RecursiveCharacterTextSplitter

from evals.intervals import share
from evals.own_index import own_assistant
from evals.public_sets import Evidence, Question, documents_folder, evidence_of, read_questions
from evals.scratch_database import moved_to
from search_core.errors import AgenticSearchError, InputError
from search_core.models.embeddings import make_embedder
from search_core.settings.index import IndexSettings

TOP = 5
SETS = ("hotpotqa", "2wiki", "musique", "financebench", "xquad_de", "xquad_es", "xquad_zh", "squad2")

Search = Callable[[str], set[Evidence]]


def outcomes(questions: Sequence[Question], search: Search) -> list[bool]:
    return [is_found(question, search(question.text)) for question in questions]


def is_found(question: Question, found: set[Evidence]) -> bool:
    """Paragraphs are all needed. Of a filing's evidence pages, one is enough."""
    is_paged = any(page for _, page in question.evidence)
    return bool(question.evidence & found) if is_paged else question.evidence <= found


def stock_search(folder: Path) -> Search:
    """The usual LangChain recipe, on the same embedding model: split, embed, take the nearest."""
    splitter = RecursiveCharacterTextSplitter(chunk_size=1000, chunk_overlap=200)
    chunks = [(place, chunk) for place, text in _pages(folder) for chunk in splitter.split_text(text)]
    embedder = make_embedder(IndexSettings())
    vectors = embedder.embed([chunk for _, chunk in chunks])
    index = faiss.IndexFlatIP(vectors.shape[1])
    index.add(vectors)
    return lambda query: {
        chunks[row][0] for row in index.search(embedder.embed_query(query)[None], TOP)[1][0]
    }


def measure(
    data: Path, name: str, work: Path, config: Path | None = None, stock: bool = True, postgres: str = ""
) -> list[str]:
    """One row of the table. The weights were tuned on every other question, from the first."""
    questions = [question for question in read_questions(data, name) if question.evidence]
    folder, home = documents_folder(data, name, work), work / name / "home"
    with ExitStack() as opened:
        assistant = opened.enter_context(own_assistant(config, home))
        if failed := assistant.index([folder]).failed:
            raise InputError(f"{len(failed)} files of {name} could not be indexed, such as {failed[0]}.")
        if postgres:
            assistant = opened.enter_context(moved_to(postgres, assistant))
        ours = outcomes(questions, lambda query: set(map(evidence_of, assistant.search(query, top=TOP))))
    baseline = str(share(outcomes(questions, stock_search(folder)))) if stock else ""
    return [name, baseline, *(str(share(part)) for part in (ours, ours[::2], ours[1::2]))]


def _pages(folder: Path) -> Iterator[tuple[Evidence, str]]:
    for path in sorted(folder.iterdir()):
        if path.suffix == ".pdf":
            with pypdfium2.PdfDocument(path) as pdf:
                for number, page in enumerate(pdf, 1):
                    yield (path.name, number), page.get_textpage().get_text_range()
        else:
            yield (path.name, None), path.read_text(encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds the public sets")
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--work", type=Path, help="keeps the indexes here, so that the next run is quick")
    parser.add_argument("--config", type=Path, help="other settings than the defaults")
    parser.add_argument("--no-stock", action="store_true", help="leaves the baseline out")
    parser.add_argument("--postgres", default="", metavar="URL", help="a login that may create databases")
    options = parser.parse_args()
    print("| set | stock | ours | tuning half | held-out half |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.sets:
            work = options.work or Path(scratch)
            row = measure(options.data, name, work, options.config, not options.no_stock, options.postgres)
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    try:
        main()
    except AgenticSearchError as error:
        sys.exit(str(error))
