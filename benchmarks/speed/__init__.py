"""The parts of `python -m benchmarks`. Each module's docstring gives its method."""
