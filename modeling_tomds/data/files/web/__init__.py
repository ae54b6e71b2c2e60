"""HTML, and Markdown by way of HTML."""
