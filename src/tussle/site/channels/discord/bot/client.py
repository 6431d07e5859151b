"""The discord.py client: it runs the task for each command and press, and answers within Discord's three seconds."""

import asyncio
import base64
import logging
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

import discord
from discord import app_commands
from discord.ext import tasks
from django.db import Error

from tussle import limits
from tussle.site.channels.discord.bot import dispatch, sending
from tussle.site.channels.discord.bot.blocking import run_blocking
from tussle.site.channels.discord.bot.connection import Connection
from tussle.site.channels.discord.bot.context import Task
from tussle.site.channels.discord.bot.replies import Button, Popup, Reply, heading, text_reply
from tussle.site.channels.discord.channel import is_refusal, with_reason
from tussle.site.channels.discord.services.callers import Caller

PERMISSIONS = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "create_public_threads": "Create Public Threads",
    "send_messages_in_threads": "Send Messages in Threads",
    "attach_files": "Attach Files",
}
PATIENCE_SECONDS = 1.5
"""Work that takes longer is deferred, which gives it fifteen minutes."""
POLLS, POLL_SECONDS = 60, 1
"""How often, and how far apart, the bot looks whether the worker has an answer."""
OUTBOX_SECONDS, _LONGEST_WAIT_SECONDS = 2, 30
_NOT_SHOWN = "⚠ Tussle dealt with this, but Discord refused to show the reply."
_Work = Callable[[], Awaitable[Reply | Popup]]
_log = logging.getLogger("tussle")


def caller_of(interaction: discord.Interaction[Any]) -> Caller:
    user, channel, has = interaction.user, interaction.channel, interaction.app_permissions
    return Caller(
        user_id=str(user.id),
        name=user.name,
        server_id=str(interaction.guild_id),
        server_name=(interaction.guild.name if interaction.guild else "") or "Our server",
        channel_id=str(interaction.channel_id),
        role_ids=frozenset(str(role.id) for role in getattr(user, "roles", ())),
        manages_server=interaction.permissions.manage_guild or interaction.permissions.administrator,
        in_thread=isinstance(channel, discord.Thread),
        in_text_channel=channel is not None and channel.type is discord.ChannelType.text,
        lacking=[label for name, label in PERMISSIONS.items() if not (has.administrator or getattr(has, name))],
    )


async def _show(interaction: discord.Interaction[Any], answer: Reply | Popup) -> None:
    response, source = interaction.response, interaction.message
    deferred = response.is_done()
    if isinstance(answer, Popup):
        if not deferred and interaction.type is not discord.InteractionType.modal_submit:
            await response.send_modal(sending.modal(answer))
            return
        answer = Reply([heading(answer.title)], [Button("Open the form", answer.reopen, "primary")])
    private_source = source is not None and source.flags.ephemeral
    if answer.told_in_thread and source and not private_source and not deferred:
        await response.defer()
        return
    in_place = private_source and not answer.keeps_source
    if sending.has_files(answer) and not deferred:  # The three seconds would include the upload.
        await response.defer(ephemeral=True, thinking=not in_place)
        deferred = True
    first, *rest = await sending.outgoing(answer)
    if deferred or in_place:
        if answer.public:  # A private message cannot be made public.
            first, rest = (await sending.outgoing(text_reply("It is posted.")))[0], [first, *rest]
        edit = interaction.edit_original_response if deferred else response.edit_message
        await edit(**{"view": None, "attachments": first.pop("files", []), **first})
    else:
        await response.send_message(**first, ephemeral=not answer.public)
    for message in rest:
        await interaction.followup.send(**message, ephemeral=not answer.public)


async def _on_error(interaction: discord.Interaction[Any], error: app_commands.AppCommandError) -> None:
    """Answers what fails before a task starts, or after it."""
    if isinstance(error, app_commands.TransformerError):
        await _show(interaction, text_reply(f"⚠ {error.value} is not in this server, or the bot cannot see it."))
    elif isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
        await _show(interaction, text_reply("⚠ This command has changed. Restart Discord, and try again."))
    else:
        _log.error("The bot could not answer.", exc_info=error)


class Bot(discord.Client):
    def __init__(
        self, commands: list[app_commands.Command[Any, ..., Any] | app_commands.Group], **options: Any
    ) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_ratelimit_timeout=_LONGEST_WAIT_SECONDS,
            **options,
        )
        self.tree = app_commands.CommandTree(
            self,
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        for command in commands:
            self.tree.add_command(command)
        self.tree.error(_on_error)
        self._outbox = Connection(self)
        self._busy: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def setup_hook(self) -> None:
        await self.tree.sync()
        self._check_outbox.start()

    async def close(self) -> None:
        self._check_outbox.cancel()
        await super().close()

    @tasks.loop(seconds=OUTBOX_SECONDS)
    async def _check_outbox(self) -> None:
        """Finds what the site has added to the outbox, and what has fallen due."""
        try:
            await self._outbox.start_deliveries()
        except Error as error:
            _log.error("The bot cannot use the database, and will try again: %s", error)

    async def _result_of(self, caller: Caller, work: _Work) -> Reply | Popup:
        """Runs a member's requests one at a time, so the second of a double tap finds the first one done."""
        polls = 0
        while True:
            async with self._busy.setdefault(caller.user_id, asyncio.Lock()):
                try:
                    answer = await work()
                except Exception:
                    _log.exception("The bot could not answer.")
                    return text_reply(dispatch.FAULT)
            if isinstance(answer, Popup) or not answer.retry or (polls := polls + 1) > POLLS:
                return answer
            await asyncio.sleep(POLL_SECONDS)
            work = partial(run_blocking, dispatch.pressed, caller, answer.retry, {})

    async def _answer(self, interaction: discord.Interaction[Any], work: _Work) -> None:
        working = asyncio.create_task(self._result_of(caller_of(interaction), work))
        try:
            if not (await asyncio.wait([working], timeout=PATIENCE_SECONDS))[0]:
                await interaction.response.defer(ephemeral=True, thinking=True)
            await _show(interaction, await working)
        except discord.HTTPException as error:
            if not is_refusal(error.status, error.code):
                raise
            _log.error("Discord refused an answer: %s", error)
            await _show(interaction, text_reply(with_reason(_NOT_SHOWN, error.text)))
        finally:
            await working
            await self._check_outbox()

    async def run_task(
        self, interaction: discord.Interaction[Any], work: Task, given: Callable[[], Awaitable[Sequence[object]]]
    ) -> None:
        """Starts a task for a command. A file is passed on in base 64, so that a draft can hold it."""

        async def start() -> Reply | Popup:
            arguments = await given()
            if any(isinstance(one, discord.Attachment) and one.size > limits.TABLE_BYTES for one in arguments):
                return text_reply(f"⚠ This file is too large: the limit is {limits.TABLE_BYTES:,} bytes.")
            values = [
                base64.b64encode(await one.read()).decode() if isinstance(one, discord.Attachment) else one
                for one in arguments
            ]
            return await run_blocking(dispatch.start, caller_of(interaction), work, values)

        await self._answer(interaction, start)

    async def on_interaction(self, interaction: discord.Interaction[Any]) -> None:
        if interaction.type in (discord.InteractionType.component, discord.InteractionType.modal_submit):
            data: Any = interaction.data
            press, typed = (data.get("values") or [data["custom_id"]])[0], sending.typed_in(data.get("components", ()))
            await self._answer(
                interaction, lambda: run_blocking(dispatch.pressed, caller_of(interaction), press, typed)
            )
