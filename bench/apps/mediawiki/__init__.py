"""MediaWiki, from Debian."""

from pathlib import Path

from bench.apps import processes, web
from bench.apps.application import HOST, PASSWORD, USER, Application, Instance
from bench.apps.installing import from_debian
from bench.apps.mediawiki.api import call
from bench.apps.mediawiki.seed import dump
from bench.apps.mediawiki.snapshot import snapshot
from bench.apps.people import PEOPLE
from bench.apps.processes import Program

_PROGRAM = Path("/usr/share/mediawiki")


def _env(instance: Instance) -> dict[str, str]:
    settings = str(Path(__file__).with_name("settings.php"))
    return {"MW_CONFIG_FILE": settings, "WIKI_URL": instance.url, "WIKI_FOLDER": str(instance.folder)}


def _seed(instance: Instance) -> None:
    def maintain(script: str, *arguments: str, env: dict[str, str], stdin: str = "") -> None:
        command = ["php", _PROGRAM / "maintenance" / f"{script}.php", *arguments]
        processes.run(Program(command, env), instance.folder, stdin)

    draft = instance.folder / "LocalSettings.php"
    where = ["--dbtype=sqlite", "--dbname=data", f"--dbpath={instance.folder}", f"--confpath={instance.folder}"]
    maintain("install", *where, f"--pass={PASSWORD}", "Coast Wiki", USER, env={"MW_CONFIG_FILE": str(draft)})
    draft.unlink()
    (instance.folder / "data.sqlite").rename(instance.database)
    for login in PEOPLE:
        maintain("createAndPromote", login, PASSWORD, env=_env(instance))
    maintain("importDump", "--username-prefix=old", env=_env(instance), stdin=dump())
    maintain("runJobs", env=_env(instance))
    maintain("rebuildtextindex", env=_env(instance))


def _programs(instance: Instance) -> list[Program]:
    env = _env(instance) | {"PHP_CLI_SERVER_WORKERS": "4"}  # The visual editor has the wiki call itself.
    command = ["php", "-d", "opcache.enable_cli=1", "-S", f"{HOST}:{instance.port}", "-t", _PROGRAM]
    return [Program(command, env, ready=web.answers(instance, "/index.php?title=Main_Page"))]


APPLICATION = Application(
    name="mediawiki",
    install=lambda: from_debian("mediawiki", "php-cli", "php-sqlite3"),
    seed=_seed,
    programs=_programs,
    snapshot=snapshot,
    restore=None,
    stray=lambda instance: call(instance, "edit", title="Main Page", appendtext="Stray"),
)
