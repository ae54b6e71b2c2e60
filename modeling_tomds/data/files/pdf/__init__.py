"""A PDF has only placed characters. Its lines, columns, tables and headings are found from where they lie."""
