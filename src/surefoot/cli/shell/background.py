"""A shell session's process. It holds the browser between commands, and ends when it is closed or left idle."""

import asyncio
import io
import json
import os
import secrets
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, chdir, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from cyclopts import CycloptsError

from surefoot.cli.shell import output
from surefoot.cli.shell.calls import Call
from surefoot.cli.shell.client import server_name_of
from surefoot.cli.shell.parsing import parse
from surefoot.cli.signals_and_exit import run
from surefoot.engine.features.recorders import Recorders
from surefoot.errors import InputError, SurefootError
from surefoot.server.addresses import Message
from surefoot.server.control_socket import ControlSocket
from surefoot.server.message_stream import MessageStream
from surefoot.server.served_workspace import ServedWorkspace, open_workspace
from surefoot.settings import load_settings
from surefoot.settings.conflicts import flag_of
from surefoot.settings.model import NAMES
from surefoot.storage import home, write_atomic
from surefoot.tools.tool import Reply


class ShellSession:
    def __init__(self, name: str, served: ServedWorkspace) -> None:
        self._name = name
        self._browser = served.browser
        self._served = served
        self._control = ControlSocket(server_name_of(name), [self._served], {"command": self._on_command})
        self._ended = asyncio.Event()
        self._worked = False

    async def serve(self) -> None:
        await self._control.open()
        try:
            print("ready", flush=True)
            limit = self._browser.settings.idle_timeout
            while not self._ended.is_set() and self._served.idle_seconds < limit:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._ended.wait(), limit - self._served.idle_seconds)
        finally:
            await self._control.close()

    async def _on_command(self, request: Message, stream: MessageStream) -> None:
        try:
            with _as_the_command(request):
                call = parse(request["arguments"])
                changed = self._changed_settings(call, request["variables"]) if call and call.tool else []
        except (CycloptsError, SurefootError, OSError):
            call = None
        if call is None:
            await stream.send({})  # The command parses the arguments itself, and explains on its own terminal.
        elif changed:
            await stream.send(output.refusal(self._already_running(changed), as_json=call.where.json))
        elif call.tool is None:
            undecided = [each.brief for each in self._served.approvals.waiting]
            async with self._ending():
                files = [file.path for file in self._browser.feature(Recorders).files]
                text = "\n".join([f"Closed session {self._name}.", *(f"{each} was not sent." for each in undecided)])
                await stream.send(output.answer(text, as_json=call.where.json, failed=bool(undecided), files=files))
        else:
            await self._answer(call, stream)

    async def _answer(self, call: Call, stream: MessageStream) -> None:
        working, leaving = asyncio.create_task(self._perform(call)), asyncio.create_task(stream.receive())
        try:
            with self._served.approvals.announcing(lambda text: self._browser.spawn(stream.send({"notice": text}))):
                done, _ = await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        finally:  # A command that is interrupted takes its call with it, so that no later step is sent.
            working.cancel()
            leaving.cancel()
        if working not in done:
            return
        try:
            answer = working.result()
        except SurefootError as error:
            answer = output.refusal(error, as_json=call.where.json)
        self._worked |= answer["code"] == 0 or self._browser.connector.current is not None
        if self._worked or self._served.calls_in_flight:
            await stream.send(answer)
        else:  # Settings with which no browser starts must not stand in the way of better ones.
            async with self._ending():
                await stream.send(answer)

    @asynccontextmanager
    async def _ending(self) -> AsyncIterator[None]:
        """The last answer goes inside this, so that the next command finds the name and the profile free."""
        self._control.stop_listening()
        try:
            await self._browser.close()
            yield
        finally:
            self._ended.set()

    async def _perform(self, call: Call) -> output.Answer:
        assert call.tool
        arguments = {name: value for name, value in call.arguments.items() if value is not None}
        if call.where.tab:
            arguments.setdefault("tab", call.where.tab)
        if call.file and call.tool == "browser_recipe":
            reply = await self._save_recipe(arguments, call.file)
        else:
            with self._browser.files.lending(call.named):
                reply = await self._served.call(call.tool, arguments)
        files = []
        for image in reply.images:
            files.append(call.file or self._browser.files.fresh("screenshot.jpg"))
            write_atomic(files[-1], image.data)
        undecided = bool(self._served.approvals.advice)
        return output.answer(
            reply.text,
            as_json=call.where.json,
            failed=reply.is_error,
            undecided=undecided,
            value=reply.value,
            files=files,
            mask=self._browser.secrets.typed.mask,
        )

    async def _save_recipe(self, arguments: Message, file: Path) -> Reply:
        """Tools write only under the output folder, so the recipe is made there and then moved."""
        suffix = ".py" if file.suffix.lower() == ".py" else ".json"
        draft = self._browser.files.writable(f"draft-{secrets.token_hex(4)}/{file.stem.lstrip('.')}{suffix}")
        try:
            reply = await self._served.call("browser_recipe", arguments | {"path": str(draft)})
            if not reply.is_error:
                write_atomic(file, draft.read_bytes())
            return replace(reply, text=reply.text.replace(str(draft), str(file)))
        finally:
            draft.unlink(missing_ok=True)
            draft.parent.rmdir()

    def _changed_settings(self, call: Call, variables: dict[str, str]) -> list[str]:
        """The flags and variables of this command that ask for something other than what the session runs with."""
        known = {f"SUREFOOT_{name.upper()}" for name in (*NAMES, "config")}
        changed = [name for name, value in variables.items() if name in known and value and value != os.getenv(name)]
        if call.options and (call.options.config or call.options.given()):
            wanted = load_settings(call.options.config, **call.options.given())
            names = wanted.model_fields_set if call.options.config else call.options.given()
            differing = [name for name in names if getattr(wanted, name) != getattr(self._browser.settings, name)]
            changed += [flag_of(name) for name in sorted(differing)]
        return changed

    def _already_running(self, changed: list[str]) -> InputError:
        flag = "" if self._name == "default" else f" --session {self._name}"
        return InputError(
            "settings_differ",
            f"Session {self._name} is running with other settings: {', '.join(changed)}. Nothing was done. "
            f"End it first (surefoot close{flag}), or start another with --session NAME.",
        )


@contextmanager
def _as_the_command(request: Message) -> Iterator[None]:
    """Borrow the command's working folder and input. Nothing inside may await, since both belong to the process."""
    own, sys.stdin = sys.stdin, io.StringIO(request["input"])
    try:
        with chdir(request["folder"]):
            yield
    finally:
        sys.stdin = own


async def _main(name: str) -> None:
    start = json.load(sys.stdin)
    os.chdir(start["folder"])
    flags = start["flags"]
    config = flags.pop("config")
    settings = load_settings(config and Path(config), **flags)
    async with open_workspace(f"Shell {name}", settings) as served:
        os.environ["SUREFOOT_HOME"] = str(home())  # It may have been relative.
        os.chdir(Path.cwd().anchor)  # The folder that it was started in may be deleted or unmounted.
        await ShellSession(name, served).serve()


if __name__ == "__main__":
    run(_main(sys.argv[1]))
