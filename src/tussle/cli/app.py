"""The `tussle` command and its arguments. Each subcommand loads only what it needs, to start quickly."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperCommand

from tussle import limits
from tussle.cli.output import REFUSED, Format, report_refusal
from tussle.errors import InputError, TussleError

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
InFormat = Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to write it for pasting.")]
DataFolder = Annotated[Path, typer.Option("--data", metavar="DIR", help="The folder that holds the site's data.")]
AccountName = Annotated[str, typer.Argument(help="The account's name.")]
RulebookName = Annotated[str, typer.Argument(help="A bundled name, or the path of a .toml file.")]
_DATA = Path("tussle-data")
_IGNORED_JSON = typer.Option("--json", hidden=True)

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


class _Command(TyperCommand):
    """Reports a refusal, as JSON too if that was asked for, and exits."""

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except TussleError as error:
            report_refusal(error, ctx.params.get("as_json", False))
            raise typer.Exit(REFUSED) from None


command = partial(app.command, cls=_Command)


def _path(about: str) -> Any:
    """A path argument. The command itself says what is wrong with a file that cannot be read."""
    return typer.Argument(readable=False, help=about)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"tussle {version('tussle')}")
        raise typer.Exit


@app.callback()
def _tussle(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A referee for play-by-post roleplay fights."""


@command()
def play(
    scripts: Annotated[list[Path], typer.Argument(metavar="SCRIPT...", readable=False, help="TOML or JSON files.")],
    format_: InFormat = Format.TEXT,
    compact: Annotated[bool, typer.Option("--compact", help="Tell what happened, without the working.")] = False,
    bars: Annotated[bool | None, typer.Option("--bars/--no-bars", help="Draw HP bars, as text does.")] = None,
    before: Annotated[str, typer.Option(metavar="MARKUP", help="Put this before each result block.")] = "",
    after: Annotated[str, typer.Option(metavar="MARKUP", help="Put this after each result block.")] = "",
    finish: Annotated[bool, typer.Option("--finish", help="Play on to the end with the fighters' tactics.")] = False,
    save: Annotated[
        Path | None, typer.Option(help="Write the record to this file, or for several scripts into this folder.")
    ] = None,
    link: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Add a link to the fight, on the page at this address.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Referee fight scripts, and print each turn ready to paste."""
    from tussle.cli.commands.play import Playing

    markup, style = format_.styled(compact, bars, before, after), format_.for_page(compact, bars, before, after)
    raise typer.Exit(Playing(markup, finish, as_json, link, style).play_all(scripts, save))


# A formula may start with a minus sign.
@command(context_settings={"ignore_unknown_options": True})
def roll(
    formula: Annotated[list[str], typer.Argument(metavar="FORMULA", help="Such as 2d6+3, 4d6kh3 or d%.")],
    dice: Annotated[str | None, typer.Option(metavar="3,5", help="Use these faces, left to right.")] = None,
    seed: Annotated[str | None, typer.Option(help="Draw the faces from this seed, the same every time.")] = None,
    format_: InFormat = Format.TEXT,
    as_json: AsJson = False,
) -> None:
    """Roll a formula and show its arithmetic."""
    from tussle.cli.commands.roll import print_roll

    print_roll(" ".join(formula), dice, seed, format_, as_json)


@command()
def odds(
    script: Annotated[Path | None, _path("A fight script, in TOML or JSON.")] = None,
    roll: Annotated[str | None, typer.Option(metavar="FORMULA", help="Draw this formula's totals instead.")] = None,
    play: Annotated[Literal["tactic", "best"], typer.Option(help="How the fighters choose their moves.")] = "tactic",
    claims: Annotated[Literal["none", "usual"], typer.Option(help="The bonuses that they tick.")] = "none",
    advice: Annotated[bool, typer.Option("--advice", help="Weigh each move that is legal now.")] = False,
    samples: Annotated[
        int | None, typer.Option(min=1, max=limits.ODDS_SAMPLES, metavar="N", help="Sample just so many fights.")
    ] = None,
    seed: Annotated[str | None, typer.Option(help="The seed of a sample.")] = None,
    format_: InFormat = Format.TEXT,
    as_json: AsJson = False,
) -> None:
    """Work out who wins a fight and how long it takes, or what a formula rolls."""
    from tussle.cli.commands.odds import print_odds, print_roll_odds
    from tussle.odds.effort import Effort
    from tussle.odds.play import TACTICS, Play

    assumed = Play(best=play == "best", claims=claims == "usual")
    if script is not None and roll is None:
        print_odds(script, assumed, Effort(samples=samples), seed, advice, format_, as_json)
    elif script is None and roll is not None and not (advice or samples) and assumed == TACTICS:
        print_roll_odds(roll, seed, format_, as_json)
    else:
        mend = 'Write it like "tussle odds fight.toml" or "tussle odds --roll 3d6".'
        raise InputError("Give either a script, or --roll without --play, --claims, --advice and --samples.", mend)


@command()
def balance(
    rulebook: RulebookName,
    roster: Annotated[Path | None, _path("Stat blocks, CSV, TSV or xlsx. Else the starting builds.")] = None,
    option: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="Set a house rule.")] = None,
    change: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="Compare with this one changed.")
    ] = None,
    rounds: Annotated[int | None, typer.Option(metavar="N", help="Limit each fight to so many rounds.")] = None,
    turns: Annotated[int | None, typer.Option(metavar="N", help="Limit each fight to so many turns.")] = None,
    play: Annotated[
        Literal["best", "tactic"] | None, typer.Option(help="How fighters play. Best, unless said.")
    ] = None,
    claims: Annotated[Literal["none", "usual"], typer.Option(help="The bonuses that they tick.")] = "none",
    best_moves: Annotated[
        bool | None, typer.Option("--best-moves/--usual-moves", help="As --play best, or tactic.")
    ] = None,
    all_builds: Annotated[
        bool, typer.Option("--all-builds", help="Study every starting build, with the usual moves.")
    ] = False,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the report.")] = Path("balance-report"),
    cores: Annotated[int | None, typer.Option(min=1, max=61, metavar="N", help="Use so many, and not all.")] = None,
    seed: Annotated[str | None, typer.Option(help="The seed for duels that have to be sampled.")] = None,
    as_json: AsJson = False,
) -> None:
    """Find out whether a game is fair, and write a report."""
    from tussle.cli.commands.balance import check_all_builds, print_balance, rulebook_named, settings_in, with_roster
    from tussle.odds.balance.question import Question
    from tussle.odds.effort import USUAL_SEED
    from tussle.odds.play import Play

    rules, options = rulebook_named(rulebook), settings_in(option or (), "--option")
    changed = settings_in(change or (), "--change")
    best = play == "best" if play else not all_builds if best_moves is None else best_moves
    if all_builds:
        check_all_builds(rules, roster, best)
    assumed = Play(best=best, claims=claims == "usual")
    question = Question(rules, None, options, changed, rounds, turns, assumed, seed or USUAL_SEED)
    print_balance(question if roster is None else with_roster(question, roster), out, cores, as_json, all_builds)


@command()
def sheet(
    file: Annotated[Path, _path("Stat blocks, CSV, TSV or xlsx; - reads a pipe.")],
    rulebook: Annotated[str, typer.Option(metavar="R", help="A bundled name, or the path of a .toml file.")],
    format_: InFormat = Format.TEXT,
    as_json: AsJson = False,
) -> None:
    """Read characters' sheets from a roster or from stat blocks, and check them."""
    from tussle.cli.commands.sheet import print_sheets

    print_sheets(file, rulebook, format_.markup, as_json)


@command()
def words(
    file: Annotated[Path, _path("A text file, or - for what is piped in.")],
    as_json: AsJson = False,
) -> None:
    """Count the words of a post, without markup, quotes, addresses, notes and result blocks."""
    from tussle.cli.commands.words import print_words

    print_words(file, as_json)


@command()
def check(
    rulebook: RulebookName,
    as_json: AsJson = False,
) -> None:
    """Check a rulebook, and list its problems with line and column."""
    from tussle.cli.commands.check import check_rulebook

    raise typer.Exit(check_rulebook(rulebook, as_json))


@command()
def rules(
    rulebook: RulebookName,
    format_: InFormat = Format.TEXT,
    exact: Annotated[bool, typer.Option("--exact", help="Print every step and ruling.")] = False,
    as_json: AsJson = False,
) -> None:
    """Print the players' rules, with a worked example."""
    from tussle.cli.commands.rules import print_rules

    print_rules(rulebook, format_, exact, as_json)


@command()
def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", readable=False, help="It is made if need be.")],
    template: Annotated[
        str | None, typer.Option(metavar="NAME", help="hit, opposed, table, chart, rounds, judged or secret.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Start a rulebook of your own, with an example fight."""
    from tussle.cli.commands.new import start_rulebook

    start_rulebook(folder, template, as_json)


@command()
def page(
    folder: Annotated[Path, typer.Argument(metavar="DIR", readable=False, help="New, empty, or an earlier page.")],
    rulebooks: Annotated[
        list[Path] | None,
        typer.Option("--rulebook", metavar="PATH", readable=False, help="Ship your own game, or a folder of them."),
    ] = None,
    serve_: Annotated[bool, typer.Option("--serve", help="Then serve it to this computer, to try it.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port for --serve.")] = 8001,
    as_json: AsJson = False,
) -> None:
    """Build the page that needs no server."""
    from tussle.cli.commands.page import build_page

    build_page(folder, rulebooks or [], port if serve_ else None, as_json)


@command()
def schema(_as_json: Annotated[bool, _IGNORED_JSON] = False) -> None:
    """Print the JSON Schema of rulebooks, for editors."""
    from tussle.rulebook import schema_text

    typer.echo(schema_text())


@command()
def verify(
    record: Annotated[str, typer.Argument(help="A fight's record, as JSON, or the link at the end of a post.")],
    rulebook: Annotated[
        str | None, typer.Option(metavar="FILE", help="The rulebook, for a link that does not hold it.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check the seals and dice of a record or a link, and replay its rules."""
    from tussle.cli.commands.verify import verify_fight

    raise typer.Exit(verify_fight(record, rulebook, as_json))


@command()
def serve(
    demo: Annotated[bool, typer.Option("--demo", help="Add three communities to try out.")] = False,
    data: DataFolder = _DATA,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8000,
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other devices connect.")] = "127.0.0.1",
    url: Annotated[str, typer.Option(help="The public address, where a proxy stands in front.")] = "",
    proxy: Annotated[str, typer.Option(help="The proxy's network address, if it is not this machine, or *.")] = "",
) -> None:
    """Run the website."""
    from tussle.cli.commands.serve import serve_site

    serve_site(data, host, port, url, proxy, demo)


@command()
def bot(
    data: DataFolder = _DATA,
    url: Annotated[str, typer.Option(help="The site's public address, if it has one, for links.")] = "",
) -> None:
    """Run the Discord bot."""
    from tussle.cli.commands.bot import run_bot

    run_bot(data, url)


@command()
def token(account: AccountName, data: DataFolder = _DATA, _as_json: Annotated[bool, _IGNORED_JSON] = False) -> None:
    """Make an API token for an account, and print it."""
    from tussle.cli.commands.serve import print_token

    print_token(account, data)


@command()
def reset_link(account: AccountName, data: DataFolder = _DATA) -> None:
    """Make a link that sets an account's password, for a host who is locked out."""
    from tussle.cli.commands.serve import print_reset_link

    print_reset_link(account, data)


@command()
def backup(
    file: Annotated[Path | None, _path("A new file, or a folder. By default, DIR/backups.")] = None,
    data: DataFolder = _DATA,
    keep: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Delete all but the newest N backups there.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Save the whole site in one file. It can go on running."""
    from tussle.cli.commands.backup import back_up

    back_up(file, data, keep, as_json)


@command()
def restore(
    file: Annotated[Path, _path("A file that tussle backup made.")],
    data: DataFolder = _DATA,
    as_json: AsJson = False,
) -> None:
    """Put a backup in the place of the whole site, and keep a copy of what it replaces."""
    from tussle.cli.commands.backup import restore_site

    restore_site(file, data, as_json)


@command()
def export(
    community: Annotated[str, typer.Argument(help="Its short name, which follows /c/ in its address.")],
    file: Annotated[Path | None, _path("A new file, or a folder. By default, this one.")] = None,
    data: DataFolder = _DATA,
    as_json: AsJson = False,
) -> None:
    """Save one community in a file, for another site to import."""
    from tussle.cli.commands.backup import export_to_file

    export_to_file(community, file, data, as_json)


@command("import")
def import_(
    file: Annotated[Path, _path("A community's export.")],
    slug: Annotated[str, typer.Option(metavar="NAME", help="Another short name for its address.")] = "",
    data: DataFolder = _DATA,
    as_json: AsJson = False,
) -> None:
    """Add an exported community to the site."""
    from tussle.cli.commands.backup import import_from_file

    import_from_file(file, slug, data, as_json)
