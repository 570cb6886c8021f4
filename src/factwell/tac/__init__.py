"""The TAC KBP formats and scorers, and adapters from them to the knowledge base and the validator."""

from factwell.tac.candidates import read_candidates
from factwell.tac.filling import fill
from factwell.tac.kb_file import kb_lines
from factwell.tac.keys import Leniency, read_key, read_slot_list
from factwell.tac.model import Model
from factwell.tac.queries import read_queries
from factwell.tac.responses import read_run
from factwell.tac.scoring import score
from factwell.tac.texts import Sources
from factwell.tac.training import train
from factwell.tac.validating import ensemble, filter_runs

__all__ = [
    "Leniency",
    "Model",
    "Sources",
    "ensemble",
    "fill",
    "filter_runs",
    "kb_lines",
    "read_candidates",
    "read_key",
    "read_queries",
    "read_run",
    "read_slot_list",
    "score",
    "train",
]
