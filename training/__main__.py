"""Make the engine's weights. See docs/training.md."""

import subprocess
import sys

import typer

from . import chances, forecast, linear, network, spsa, teacher, tool

app = typer.Typer(help=__doc__, add_completion=False, pretty_exceptions_enable=False)
PASS_ON = {"allow_extra_args": True, "ignore_unknown_options": True, "help_option_names": []}


@app.command("games", help="Play games against ourselves.", context_settings=PASS_ON)
@app.command("threat-samples", help="Print samples for the command guide.", context_settings=PASS_ON)
@app.command("openings", help="Print level openings for matches.", context_settings=PASS_ON)
@app.command("proof-cost", help="Train the solver's proof cost network.", context_settings=PASS_ON)
def in_rust(context: typer.Context) -> None:
    sys.exit(subprocess.call(tool.command(context.info_name, *context.args)))


for fit in (network.network, teacher.teacher, linear.patterns, linear.gravity, linear.ordering):
    app.command()(fit)
app.command()(network.guide)
app.command()(linear.deep_ordering)
app.command()(forecast.forecast)
app.command()(chances.chances)
app.command()(spsa.tune)

try:
    app(prog_name="python -m training")
except (OSError, subprocess.CalledProcessError) as error:
    sys.exit(str(error))
