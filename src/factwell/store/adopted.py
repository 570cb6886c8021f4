"""Outside claims that validation accepted, each kept for as long as its document's text is."""

from collections import defaultdict
from collections.abc import Iterable

import msgspec

from factwell.records import AdoptedClaim
from factwell.store.database import Database, touch

_DECODER = msgspec.json.Decoder(AdoptedClaim)


class Adopted:
    def __init__(self, database: Database) -> None:
        self._database = database

    def by_fingerprint(self) -> dict[str, list[AdoptedClaim]]:
        found = defaultdict(list)
        for fingerprint, data in self._database.rows(
            "SELECT fingerprint, data FROM adopted ORDER BY fingerprint, place"
        ):
            found[fingerprint].append(_DECODER.decode(data))
        return dict(found)

    def put(self, claims: Iterable[AdoptedClaim]) -> None:
        """A source's claim about the same words replaces its earlier one."""
        rows = [(each.fingerprint, _place(each), msgspec.json.encode(each)) for each in claims]
        with self._database.transaction() as connection:
            connection.executemany(
                "INSERT OR REPLACE INTO adopted SELECT ?1, ?2, ?3 FROM documents WHERE fingerprint = ?1 LIMIT 1", rows
            )
            touch(connection)


def _place(adopted: AdoptedClaim) -> str:
    claim = adopted.claim
    return f"{claim.subject.start} {claim.object.start} {claim.relation} {claim.source}"
