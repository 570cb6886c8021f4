"""Dawid and Skene's estimate of which answers are right, from who gives them and who is silent. It needs no key."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from factwell.forest import Floats

_FIRST_GUESS_AGREED, _FIRST_GUESS_ALONE = 0.8, 0.12
_ROUNDS = 4
_PRIOR_ANSWERS = 15
"""A team's rate in one slot is drawn towards its rate in all, as if by this many answers."""


def log_odds(slots: Sequence[str], voters: Sequence[Collection[str]]) -> Floats:
    """For each answer, given its slot and the teams that vote for it.

    Each team has two rates in each slot: how often it gives a right answer, and a wrong one. So the silence of a team
    that finds most right answers counts against an answer, and that of a team which never fills the slot doesn't.
    """
    teams = sorted({team for group in voters for team in group})
    votes = np.array([[team in group for team in teams] for group in voters])
    _, slot = np.unique(slots, return_inverse=True)
    right = np.where(votes.sum(axis=1) > 1, _FIRST_GUESS_AGREED, _FIRST_GUESS_ALONE)
    for _ in range(_ROUNDS):
        odds = _log_likelihood(votes, slot, right) - _log_likelihood(votes, slot, 1 - right)
        right = 0.5 + 0.5 * np.tanh(odds.clip(-30, 30) / 2)
    return odds


def _log_likelihood(votes: NDArray[np.bool_], slot: NDArray[np.intp], share: Floats) -> Floats:
    """Of each answer's votes and of its being in one class, right or wrong, to which it belongs by this share."""
    given = np.column_stack([np.bincount(slot, share * column) for column in votes.T])
    usual = (given.sum(axis=0) + 0.5) / (share.sum() + 1)
    rates = ((given + _PRIOR_ANSWERS * usual) / (np.bincount(slot, share)[:, None] + _PRIOR_ANSWERS))[slot]
    return np.asarray(np.log(np.where(votes, rates, 1 - rates)).sum(axis=1) + np.log(share.mean()))
