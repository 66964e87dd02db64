"""Entry point of `python -m rolecast`."""

from rolecast.cli.main import run

run()
