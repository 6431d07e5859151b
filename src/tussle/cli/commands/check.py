"""`tussle check`"""

from collections.abc import Iterator

from tussle.builder import check, tests_in
from tussle.cli.output import DONE, FAILED, complain, print_json, problem_data, report
from tussle.errors import TussleError
from tussle.lint import Findings
from tussle.rulebook import Rulebook, rulebook_from_text, rulebook_source
from tussle.text import counted


def _summary(rulebook: Rulebook, found: Findings) -> Iterator[str]:
    holds = f"{counted(len(rulebook.moves), 'move')} and {counted(len(rulebook.effects), 'effect')}"
    verdict = counted(len(found.problems), "problem") if found.problems else "no problems"
    stalemates = counted(found.stalemates, "stalemate") if found.stalemates else "no stalemate"
    played = f"Played {counted(found.fights, 'random fight')}, with {stalemates}."
    yield f"{rulebook.name}: {verdict} found in its {holds}."
    yield played if found.fights else "Played no fights, because no sheets could be made up that pass its checks."
    if tests := tests_in(rulebook):
        yield f"Replayed its {counted(len(tests), 'test')}."
    if found.never_legal:
        yield f"They never found a legal use for these moves, which may only be rare: {', '.join(found.never_legal)}."


def _as_data(name_or_path: str, rulebook: Rulebook, found: Findings) -> dict[str, object]:
    scripts = {problem: {"script": {"rulebook": name_or_path} | script} for problem, script in found.scripts.items()}
    return {
        "ok": not found.problems,
        "problems": [problem_data(problem) | scripts.get(problem, {}) for problem in found.problems],
        "name": rulebook.name,
        "moves": list(rulebook.moves),
        "fights": found.fights,
        "tests": len(tests_in(rulebook)),
        "actions": found.actions,
        "stalemates": found.stalemates,
        "never_legal": found.never_legal,
    }


def check_rulebook(name_or_path: str, as_json: bool) -> int:
    text, file = rulebook_source(name_or_path)
    try:
        loaded = rulebook_from_text(text, file)
    except TussleError as error:
        complain(error.problems)
        if as_json:
            print_json({"ok": False, "problems": [problem_data(problem) for problem in error.problems]})
        return FAILED
    found = check(loaded)
    if found.problems:
        complain(found.problems)
    report(as_json, _as_data(name_or_path, loaded, found), *_summary(loaded, found))
    return FAILED if found.problems else DONE
