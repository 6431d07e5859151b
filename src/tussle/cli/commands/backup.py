"""`tussle backup`, `tussle restore`, `tussle export` and `tussle import`"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer
from django.db import DatabaseError

from tussle import limits
from tussle.cli.output import report
from tussle.errors import InputError, Problem
from tussle.site.backup import backups, schema
from tussle.site.backup.archive import BACKUP, COMMUNITY, Manifest, open_archive
from tussle.site.backup.damage import set_aside_if_damaged
from tussle.site.core.database.config import URL_VARIABLE, database_url
from tussle.site.launch import open_existing_site, open_site
from tussle.text import counted

_COUNTED = {"accounts": "tussle.account", "characters": "tussle.character", "fights": "tussle.bout"}


def _report(manifest: Manifest, as_json: bool, said: list[str], **facts: object) -> None:
    counts = {name: manifest.rows.get(label, 0) for name, label in _COUNTED.items()}
    held = ", ".join(counted(count, name[:-1]) for name, count in counts.items())
    report(as_json, facts | {"made": manifest.made.isoformat()} | counts, f"{said[0]}: {held}.", *said[1:])


def _site_at(data: Path) -> str:
    """Names the site, since a mistyped --data makes a new one."""
    return f"the database of {URL_VARIABLE}" if database_url() else str(data)


def _destination(given: Path | None, stem: str, usual: Path | None) -> Path:
    named_a_file = given and not os.path.isdir(given)  # noqa: PTH112 - Path.is_dir raises on odd names
    return given if given and named_a_file else backups.dated_name(stem, given or usual)


@contextmanager
def _using_database(data: Path) -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        cause = f"The database failed, and nothing in it was changed: {str(error).splitlines()[0].rstrip('.')}."
        raise InputError(
            [Problem(cause, "Check that its disk has room, and try again.", file=_site_at(data))]
        ) from None


def back_up(file: Path | None, data: Path, keep: int | None, as_json: bool) -> None:
    # A site of an older version may still be running on it.
    open_existing_site(data, migrate=False)
    if not schema.applied():
        raise InputError("The database is empty, so there is nothing to back up.", "Check --data and DATABASE_URL.")
    path = _destination(file, backups.ROUTINE, data / backups.FOLDER)
    with _using_database(data):
        manifest = backups.back_up(path)
    deleted = backups.prune(path, backups.ROUTINE, keep) if keep else []
    said = [f"Backed up to {path}", "Keep it private: whoever reads it can foresee rolls."]
    if deleted:
        said.append(f"Deleted {counted(len(deleted), 'older backup')}.")
    _report(manifest, as_json, said, file=str(path), deleted=list(map(str, deleted)))


def restore_site(file: Path, data: Path, as_json: bool) -> None:
    with open_archive(file, BACKUP) as backup:
        if damaged := set_aside_if_damaged(data):
            typer.echo(f"The database is damaged, and is moved to {damaged}. Restart the site if it runs.", err=True)
        open_site(data, restoring=True)
        from tussle.site.backup import restoring

        with _using_database(data):
            done = restoring.restore(backup)
    said = [f"Restored the backup of {backup.manifest.made:%Y-%m-%d %H:%M} UTC into {_site_at(data)}"]
    if done.renewed:
        said.append(f"Gave new dice to {counted(done.renewed, 'unfinished fight')}.")
    if done.replaced:
        said.append(f"What the site held until now is in {done.replaced}.")
    replaced = done.replaced and str(done.replaced)
    _report(backup.manifest, as_json, said + done.kept, renewed=done.renewed, replaced=replaced, kept=done.kept)


def export_to_file(slug: str, file: Path | None, data: Path, as_json: bool) -> None:
    open_existing_site(data)
    from tussle.site.transfer.services.exporting import community_named, export_community

    community = community_named(slug)
    path = _destination(file, slug, Path())
    with _using_database(data), backups.new_archive(path) as written:
        manifest = export_community(community, written)
    _report(manifest, as_json, [f"Exported {community.name} to {path}"], file=str(path))


def import_from_file(file: Path, slug: str, data: Path, as_json: bool) -> None:
    with open_archive(file, COMMUNITY, limits.UNPACKED_EXPORT_BYTES) as archive:
        open_site(data)
        from tussle.site.characters.services.owner_links import DAYS
        from tussle.site.transfer.services.imported_accounts import links_for_admins
        from tussle.site.transfer.services.importing import importing

        with _using_database(data), importing(archive, slug) as community:
            links = {imported.account.username: path for imported, path in links_for_admins(community)}
            if not links:
                raise InputError("This community has no admin.", "Import it on the site's Hosting page, to become one.")
    said = [f"Imported {community.name} into {_site_at(data)}, at {community.get_absolute_url()}"]
    said += [f"Send each admin their link, after your site's address. It works once, within {DAYS} days."]
    said += [f"  {name}: {path}" for name, path in links.items()]
    _report(archive.manifest, as_json, said, slug=community.slug, links=links)
