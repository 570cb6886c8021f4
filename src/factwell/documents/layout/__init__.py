"""Text placed on pages, from a PDF or a scan, to running prose."""

from factwell.documents.contract import Content
from factwell.documents.layout.boxes import Box, body_size, gather
from factwell.documents.layout.columns import columns_of
from factwell.documents.layout.margins import strip_margins
from factwell.documents.layout.paragraphs import join_lines

__all__ = ["Box", "gather", "lay_out"]


def lay_out(pages: list[list[Box]]) -> Content:
    size = body_size(box for page in pages for box in page)
    return join_lines([columns_of(page) for page in strip_margins(pages, size)], size)
