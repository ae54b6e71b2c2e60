"""Users' files to plain text that remembers its lines, pages or rows.

A reader only removes a format's markup. Finding paragraphs and dropping furniture is the job of `tomds.paragraphs`.
"""

from tomds.data.files.document import FileText
from tomds.data.files.paths import File, Sources, read_files, read_paths

__all__ = ["FileText", "File", "Sources", "read_files", "read_paths"]
