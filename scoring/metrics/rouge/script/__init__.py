"""The options, files and output of ROUGE-1.5.5, for `tierwise rouge`."""
