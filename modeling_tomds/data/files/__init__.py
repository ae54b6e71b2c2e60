"""Users' files to light Markdown that remembers its lines, pages, rows, slides or times.

A reader gives what a person sees in the file, with its headings, lists, tables and speakers. Finding sentences and
their context, and dropping furniture, is the job of `tomds.text`.
"""

from tomds.data.files.document import FileText
from tomds.data.files.paths import File, Sources, read_files, read_paths

__all__ = ["File", "FileText", "Sources", "read_files", "read_paths"]
