from pathlib import Path

import pytest

from search_core.access import User, scope_of, uploads_of
from search_core.settings.loading import load_settings

HOME = Path("/data/home")
ANN, BOB = User("ann", ("finance",)), User("bob")


def settings_with(folders=(), **more):
    users = [{"name": "ann", "keyVariable": "KEY"}]
    rules = [{"path": str(path), "groups": groups} for path, groups in dict(folders).items()]
    return load_settings({"access": {"users": users, "folders": rules}, **more})


def test_watched_paths_confine_a_turn_and_a_request_only_narrows():
    settings = settings_with(watch=["/docs"])
    own = f"{uploads_of(ANN, settings, HOME)}/a.txt"
    files = [
        "/docs/a/x.txt",
        "/docs/b/x.txt",
        "/docs-old/x.txt",
        own,
        f"{uploads_of(BOB, settings, HOME)}/a.txt",
    ]

    def admitted(*asked):
        return list(filter(scope_of(ANN, settings, HOME, asked).admits, files))

    assert admitted() == admitted("/") == [*files[:2], own]
    assert admitted("/docs/a") == files[:1]
    assert admitted("/docs-old") == admitted(str(uploads_of(BOB, settings, HOME))) == []
    assert scope_of(None, settings, HOME, ["/docs-old"]).admits(files[2])  # the command line's --docs


def test_a_file_needs_every_restricted_folder_above_it():
    settings = settings_with({"/docs": ["board"], "/docs/finance": ["finance"]})
    assert not scope_of(ANN, settings, HOME).admits("/docs/finance/x.txt")
    assert scope_of(User("cleo", ("board", "finance")), settings, HOME).admits("/docs/finance/x.txt")


@pytest.mark.parametrize("user", [BOB, None])
def test_a_rule_on_a_link_protects_its_target(tmp_path, user):
    (tmp_path / "link").symlink_to(tmp_path / "real")
    scope = scope_of(user, settings_with({tmp_path / "link": ["finance"]}), HOME)
    assert not scope.admits(str(tmp_path.resolve() / "real" / "x.txt"))
