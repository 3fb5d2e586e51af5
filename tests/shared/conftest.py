from functools import cache

import pytest

from search_core import services
from search_core.settings.loading import load_settings
from tests.index.shelf import WordEmbedder


@pytest.fixture(autouse=True)
def quick_embedder(monkeypatch):
    monkeypatch.setattr(services, "make_embedder", lambda settings: WordEmbedder())


@pytest.fixture
def url(postgres):
    return postgres.fresh_database()


@pytest.fixture
def worker(url, tmp_path):
    """The services of the worker of that name. Each has a home of its own."""
    settings = load_settings({"index": {"url": url}, "access": {"uploadQuotaMegabytes": 3}})
    made = cache(lambda name: services.Services(settings, tmp_path / name))
    yield made
    made("one").index.close()


@pytest.fixture
def one(worker):
    return worker("one")


@pytest.fixture
def other(worker):
    return worker("other")
