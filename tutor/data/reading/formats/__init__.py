"""One module for each file format. Each gives a table of raw cells."""
