"""The two consoles. Markup is off, since users' names may hold square brackets."""

from rich.console import Console

console = Console(markup=False, highlight=False, emoji=False)
errors = Console(stderr=True, markup=False, highlight=False, emoji=False)
