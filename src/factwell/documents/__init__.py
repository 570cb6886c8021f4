"""Files to Documents: one module a format, behind `load`."""

from factwell.documents.contract import Options
from factwell.documents.files import document_id, find_files
from factwell.documents.loading import load

__all__ = ["Options", "document_id", "find_files", "load"]
