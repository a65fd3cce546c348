"""The report: one offline page of a study's answers, figures and tables, from its warehouse."""
