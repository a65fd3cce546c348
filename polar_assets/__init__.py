"""The wiring: settings, the lake, assets, checks, the report and the command line."""
