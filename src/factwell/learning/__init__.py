"""Learn relations from known facts and unlabelled documents: distant supervision."""

from factwell.learning.learner import Learnt, learn
from factwell.learning.report import RelationReport, Report

__all__ = ["Learnt", "RelationReport", "Report", "learn"]
