"""Makes up small sheets that can make a given move, so that every move can be rated."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice, product
from random import Random

from tussle.campaign import Game, State
from tussle.engine import Fight, Setup, choice_of, made_up_marks, open_fight, play_action, set_up, tactic_action
from tussle.errors import TussleError
from tussle.language import seeded_dice, tree
from tussle.odds.balance.reading import gates_of, names_in
from tussle.odds.play import aims_of, legal_aims
from tussle.rulebook import Field, Rulebook, Sheet, as_written, nodes_in

Written = Mapping[str, object]
_FIGHTS, _ACTIONS = 10, 40
_MOST_SHEETS, _MOST_PLAYED = 300, 10


def _plain_moves(rulebook: Rulebook, field: Field) -> list[str]:
    """The first attack and the first defence that a list offers, if nobody may leave it empty."""
    moves = [rulebook.moves[name] for name in rulebook.choices(field) or ()] if field.required else []
    attacks = [move for move in moves if move.timing == "turn" and move.targets in ("opponents", "others")]
    return [str(move.name) for move in (*attacks[:1], *[move for move in moves if move.timing == "answer"][:1])]


def with_few_moves(rulebook: Rulebook, sheet: Written, more: int = 0) -> dict[str, object]:
    """The sheet with only plain moves in its lists, and so many more of its own."""
    small = dict(sheet)
    for name, field in rulebook.sheet.items():
        if field.type == "list" and field.of == ["moves"] and isinstance(listed := sheet.get(name), list):
            plain = _plain_moves(rulebook, field)
            kept = [move for move in listed if move not in plain][:more]
            small[name], more = plain + kept, more - len(kept)
    return small


def _values(rulebook: Rulebook, move: str, sheet: Written, *, least: bool) -> dict[str, list[object]]:
    """What to try in each field that decides who has the move. The least come first, or else the sheet's own."""
    gates, found = gates_of(rulebook, move), dict[str, list[object]]()
    read = names_in(gates)
    written = [node.value for code in gates for node in nodes_in(code) if isinstance(node, tree.Constant)]
    written += [value for key, value in rulebook.moves[move].values.items() if key in read]
    numbers = {number + more for number in written if type(number) is int and number > 0 for more in (0, 1)}
    for name, field in rulebook.sheet.items():
        own, choices = sheet.get(name), [str(one) for one in rulebook.choices(field) or ()]
        values: list[object]
        if name not in read and not (field.always_on and set(choices) & set(read)):
            continue
        if field.type == "list":
            listed = own if isinstance(own, list) else []
            added = [one for one in choices if one == move] if field.of == ["moves"] else choices or ["plain"]
            values = [listed, *([*listed, one] for one in sorted(added, key=lambda one: one not in read))]
        elif field.type in ("whole", "number"):
            values = [*sorted(numbers), own, *(2 * number for number in sorted(numbers)), as_written(field.max)]
        else:
            values = [False, True] if field.type == "flag" else [*choices] if choices else [own, "plain"]
        found[name] = [one for one in (values if least else [own, *values]) if one is not None]
    return found


def _play_on(fight: Fight, rng: Random) -> Fight:
    if fight.awaits_marks:
        return play_action(fight, made_up_marks(fight, rng), seeded_dice(rng.getrandbits(32))).fight
    who = fight.awaited[0]
    # Tactics bring a fight towards its end, and random moves into its corners.
    aims = list(legal_aims(fight, who)) if rng.random() < 0.5 else []
    action = rng.choice(aims).action(fight) if aims else tactic_action(fight, who, rng.randrange)
    return play_action(fight, action, seeded_dice(rng.getrandbits(32))).fight


def _comes_up(setup: Setup, twins: list[Sheet], move: str) -> bool:
    rng = Random(1)
    for number in range(_FIGHTS):
        with suppress(TussleError):
            fight = open_fight(setup, twins, seeded_dice(number)).fight
            for _ in range(_ACTIONS):
                if fight.over:
                    break
                if any(aims_of(fight, who, move) for who in fight.awaited):
                    return True
                fight = _play_on(fight, rng)
    return False


def _candidates(game: Game, base: Written, move: str, *, least: bool) -> Iterator[dict[str, object]]:
    values = _values(game.rulebook, move, base, least=least)
    sheets = [
        {**base, **dict(zip(values, one, strict=True))} for one in islice(product(*values.values()), _MOST_SHEETS)
    ]
    # A move is put in a list only if it cannot be had otherwise.
    sheets.sort(key=lambda sheet: sum(len(one) for one in sheet.values() if isinstance(one, list)))
    return (sheet for place, sheet in enumerate(sheets) if sheet not in sheets[:place] and game.fits(State(sheet)))


def holder_of(game: Game, like: Written, move: str, *, least: bool) -> dict[str, object] | None:
    """A sheet that can make the move against its twin. With `least`, it is the lowest in level, rank or the like."""
    base = with_few_moves(game.rulebook, {key: value for key, value in like.items() if key not in ("side", "tactic")})
    options, shown, hidden = {name: as_written(one) for name, one in game.options.items()}, 0, []
    for sheet in _candidates(game, base, move, least=least):
        with suppress(TussleError):
            twins = set_up(game.rulebook, [sheet | {"name": name} for name in "AB"], options)
            # A move that is hidden at first may still show later, but those are tried last.
            if choice_of(open_fight(*twins, seeded_dice(0)).fight, 0, move).hidden:
                hidden.append((sheet, twins))
            elif _comes_up(*twins, move):
                return sheet
            elif (shown := shown + 1) == _MOST_PLAYED:
                break
    return next((sheet for sheet, twins in hidden[:_MOST_PLAYED] if _comes_up(*twins, move)), None)
