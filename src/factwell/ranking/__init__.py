"""Relevance, from 0 to 7, for facts of type-like relations such as profession and nationality.

What a build needs is here. Scoring pairs against outside graphs and texts starts from `factwell.ranking.rankers`,
which loads DuckDB and SciPy.
"""

from factwell.ranking.derivation import PROFESSION
from factwell.ranking.stated import explain_relevance, rank_facts

__all__ = ["PROFESSION", "explain_relevance", "rank_facts"]
