"""Where everything beside the index is kept: in the home, or in a database that workers share."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from search_core.privacy.audit import Audit, AuditLog
from search_core.privacy.consents import Consents, LocalConsents
from search_core.settings.index import IndexSettings
from search_core.shared import open_database

if TYPE_CHECKING:
    from search_core.services import Services
    from search_core.tables.catalogue import TableStorage
    from search_core.uploads import Uploads


class Storage(Protocol):
    audit: Audit
    consents: Consents

    def tables(self) -> "TableStorage": ...

    def uploads(self, services: "Services") -> "Uploads": ...

    def original(self, source: str) -> Path | None:
        """An indexed file, to show to a user. The caller checks their permission. Blocks."""

    def describe(self) -> str:
        """For `doctor`. Blocks."""


def open_storage(home: Path, settings: IndexSettings) -> Storage:
    if not (url := settings.shared_url):
        return LocalStorage(home)
    database = open_database(url)

    from search_core.shared.storage import SharedStorage

    return SharedStorage(database, home)


class LocalStorage:
    def __init__(self, home: Path) -> None:
        self._home = home
        self.audit: Audit = AuditLog(home)
        self.consents: Consents = LocalConsents(home)

    def tables(self) -> "TableStorage":
        from search_core.tables.local import LocalTables

        return LocalTables(self._home)

    def uploads(self, services: "Services") -> "Uploads":
        from search_core.uploads import LocalUploads

        return LocalUploads(services)

    def original(self, source: str) -> Path | None:
        # An indexed file may since have been replaced by a link to another.
        return Path(source) if os.path.realpath(source) == source and Path(source).is_file() else None

    def describe(self) -> str:
        return "in the home"
