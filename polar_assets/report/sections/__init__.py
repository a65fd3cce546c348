"""One module for each part of the report. Each turns warehouse rows into blocks."""
