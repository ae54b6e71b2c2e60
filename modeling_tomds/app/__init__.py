"""The `tomds` command: users' files in, cited summaries out."""
