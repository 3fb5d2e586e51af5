"""What the product itself says inside an answer, in the user's language."""

import tomllib
from collections.abc import Mapping
from importlib.resources import files

_BY_LANGUAGE = tomllib.loads(files(__package__).joinpath("phrases.toml").read_text(encoding="utf-8"))


def phrases_in(language: str | None) -> Mapping[str, str]:
    return dict(_BY_LANGUAGE.get(language or "", _BY_LANGUAGE["English"]))
