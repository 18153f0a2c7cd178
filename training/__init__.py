"""Makes the engine's weights. `python -m training --help` lists the commands."""
