"""The code that runs the neural networks. Importing any of it loads torch."""
