"""Makes a slash command from a list of options, so that commands can share them."""

from collections.abc import Callable, Sequence
from functools import partial
from inspect import Parameter, Signature
from typing import Any, NamedTuple, TypeAlias

from discord import Interaction, app_commands

from tussle.render.discord import length, shortened
from tussle.site.channels.discord.bot import suggestions
from tussle.site.channels.discord.bot.blocking import run_blocking
from tussle.site.channels.discord.bot.client import Bot, caller_of
from tussle.site.channels.discord.bot.context import Task
from tussle.site.channels.discord.bot.suggestions import LONGEST_CHOICE, Source

Command: TypeAlias = app_commands.Command[Any, ..., Any]


class Option(NamedTuple):
    about: str
    source: Source | None = None
    """What it suggests while a member types."""
    type: Any = str
    default: object = None


required = partial(Option, default=Parameter.empty)
flag = partial(Option, type=bool, default=False)


def _suggesting(source: Source) -> Any:
    async def suggest(interaction: Interaction[Bot], typed: str) -> list[app_commands.Choice[Any]]:
        filled = {name: value for name, value in interaction.namespace if isinstance(value, str)}
        pairs = await run_blocking(suggestions.suggest, caller_of(interaction), source, str(typed), filled)
        return [
            app_commands.Choice(name=shortened(label, LONGEST_CHOICE), value=value)
            for label, value in pairs
            if length(str(value)) <= LONGEST_CHOICE
        ]

    return suggest


def command(
    name: str, about: str, task: Task, arrange: Callable[..., Sequence[object]] | None = None, /, **options: Option
) -> Command:
    """Gives the task the options' values in order, or else what `arrange` makes of the interaction and those."""
    sources = {key: one.source for key, one in options.items() if one.source}

    async def run(interaction: Interaction[Bot], **typed: object) -> None:
        async def arguments() -> Sequence[object]:
            meant = await run_blocking(suggestions.meant, caller_of(interaction), sources, typed) if sources else typed
            values = [meant[key] for key in options]
            return arrange(interaction, *values) if arrange else values

        await interaction.client.run_task(interaction, task, arguments)

    kind = Parameter.POSITIONAL_OR_KEYWORD
    parameters = [Parameter(key, kind, default=one.default, annotation=one.type) for key, one in options.items()]
    vars(run)["__signature__"] = Signature([Parameter("interaction", kind), *parameters])  # discord.py reads this.
    app_commands.describe(**{key: one.about for key, one in options.items()})(run)
    app_commands.autocomplete(**{key: _suggesting(source) for key, source in sources.items()})(run)
    return app_commands.command(name=name, description=about)(run)
