"""What the people who have each object look like, learnt without labels from any kind of token."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import count

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

_SMOOTHING = 2.0
"""How many imagined people of the usual mix of objects have each token."""
_PAIRS_AT_ONCE = 20_000


def token_matrix(rows: Iterable[Iterable[Hashable]]) -> sparse.csr_array:
    """How often each row has each token."""
    numbers: dict[Hashable, int] = defaultdict(count().__next__)
    parts = [np.fromiter(map(numbers.__getitem__, tokens), dtype=np.int32) for tokens in rows]
    starts = np.cumsum([0, *map(len, parts)])
    columns = np.concatenate([np.zeros(0, np.int32), *parts])
    matrix = sparse.csr_array((np.ones(len(columns)), columns, starts), shape=(len(parts), max(len(numbers), 1)))
    matrix.sum_duplicates()
    return matrix


def code_matrix(rows: Ints, codes: NDArray[np.uint64], height: int) -> sparse.csr_array:
    """The same, for tokens that are numbers already."""
    known, columns = np.unique(codes, return_inverse=True)
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(height, max(len(known), 1)))


def cells(matrix: sparse.csr_array, rows: Ints, columns: Ints) -> Floats:
    """The value at each (row, column); 0 where either is -1."""
    values = np.zeros(len(rows))
    if (known := (rows >= 0) & (columns >= 0)).any():
        values[known] = matrix[rows[known], columns[known]]
    return values


class Profiles:
    """For each object, how many of its people have each token.

    `shares` says how much each person counts for each object.
    """

    def __init__(self, tokens: sparse.csr_array, shares: sparse.csr_array) -> None:
        """Both have a row for each person: `tokens` a column for each token, `shares` one for each object."""
        self._has = tokens.sign()
        self._shares = sparse.csr_array(sparse.diags_array(np.sign(np.diff(tokens.indptr)) * 1.0) @ shares)
        self._votes = self._shares.sum(axis=1)
        self._counts = sparse.csr_array(self._shares.T @ self._has)
        self._counts.sort_indices()
        self._totals = self._counts.sum(axis=0)
        self._base_rates = (self._counts.sum(axis=1) + 1) / (self._totals.sum() + 1)
        self._rarity = np.log((self._votes.sum() + 2) / (self._totals + 1))
        self._norms = np.sqrt(self._counts.power(2) @ self._rarity**2)

    def compare(self, tokens: sparse.csr_array, people: Ints, objects: Ints) -> Floats:
        """Three rows, for each person and object: the share of their `tokens` that point at it, log lift, and cosine.

        The person's own vote is taken out first. NaN where the person has no token that anyone else has.
        """
        steps = range(0, len(people), _PAIRS_AT_ONCE)
        parts = [self._compare(tokens, *(a[i : i + _PAIRS_AT_ONCE] for a in (people, objects))) for i in steps]
        return np.concatenate(parts, axis=1)

    def _compare(self, tokens: sparse.csr_array, people: Ints, objects: Ints) -> Floats:
        found = tokens[people].tocoo()
        pair, token = found.row, found.col
        own = cells(self._has, people[pair], token)
        count = np.maximum(
            cells(self._counts, objects[pair], token) - own * cells(self._shares, people, objects)[pair], 0
        )
        total = self._totals[token] - own * self._votes[people][pair]
        base = np.append(self._base_rates, np.nan)[objects][pair]
        chance = (count + _SMOOTHING * base) / (total + _SMOOTHING)
        weight = np.log1p(found.data) * self._rarity[token] * (total > 1e-6)
        mass = np.bincount(pair, weight, len(people))
        mass = np.where(mass > 0, mass, np.nan)
        share = np.bincount(pair, weight * chance, len(people)) / mass
        lift = np.bincount(pair, weight * np.log(chance / base), len(people)) / mass
        norm = np.sqrt(np.bincount(pair, weight**2, len(people))) * np.append(self._norms, np.nan)[objects]
        cosine = np.bincount(pair, weight * count * self._rarity[token], len(people)) / (norm + 1e-9)
        return np.stack([share, lift, np.where(np.isnan(mass), np.nan, cosine)])
