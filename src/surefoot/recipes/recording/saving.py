"""From a session's journal to a recipe."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from surefoot.cdp.connection import Json
from surefoot.engine.features.action_recorder import alias_for
from surefoot.engine.values.journal import Effect, Entry, Look
from surefoot.engine.values.mocks import Mock
from surefoot.engine.values.quoting import counted, quote
from surefoot.engine.values.steps import Check, Step, as_ref
from surefoot.errors import InputError
from surefoot.policy.typed_secrets import TypedSecrets
from surefoot.recipes.format import VERSION, Recipe, Target, variables_of
from surefoot.recipes.recording.generated_values import GeneratedValues, has_token
from surefoot.recipes.recording.parameters import Parameters
from surefoot.recipes.recording.passwords import Passwords, is_masked
from surefoot.recipes.targets import target_of, without_text
from surefoot.recipes.variables import NAME, names_in
from surefoot.sdk import Session, engine_session


@dataclass(frozen=True, slots=True)
class Draft:
    recipe: Recipe
    notes: tuple[str, ...]
    """What had to be changed or left out, and what is fragile."""


def from_session(
    session: Session, variables: Mapping[str, str] | None = None, *, steps: Iterable[int] | None = None
) -> Recipe:
    """A recipe of what a session has done.

    `variables` gives names to values that were used, as in `{"email": "ada@example.com"}`. `steps` chooses entries of
    the journal, counting from 1.
    """
    inner = engine_session(session)
    return draft(chosen(list(inner.journal), steps), variables or {}, typed=inner.policy.secrets.typed).recipe


def chosen(journal: Sequence[Entry], numbers: Iterable[int] | None) -> list[Entry]:
    wanted = range(1, len(journal) + 1) if numbers is None else sorted(set(numbers))
    if not journal or not wanted:
        raise InputError("nothing_to_save", "There is nothing to save. Navigate and act first.")
    if wrong := [number for number in wanted if not 1 <= number <= len(journal)]:
        raise InputError("bad_argument", f"There is no step {wrong[0]}: the journal has 1-{len(journal)}. List it.")
    return [journal[number - 1] for number in wanted]


def draft(
    entries: Sequence[Entry],
    variables: Mapping[str, str],
    outputs: Sequence[str] = (),
    *,
    strict: bool = True,
    typed: TypedSecrets | None = None,
) -> Draft:
    """`outputs` names the reads, in order. Unless `strict`, a variable that no step uses is left out, with a note."""
    for name in (*variables, *outputs):
        if not re.fullmatch(NAME, name):
            raise InputError("bad_argument", f"{name[:40]!r} cannot be a name. Use letters, digits and underscores.")
    passwords = Passwords(entries, typed)
    writer = _Writer(entries, {**variables, **passwords.needed_elsewhere(variables)}, outputs, passwords)
    first = entries[0]
    if not (first.kind == "navigate" and first.arguments.get("url")):
        writer.add(Entry("navigate", first.tab, "", arguments={"url": first.url}, look=first.look))
    for entry, later in ((each, entries[index + 1 :]) for index, each in enumerate(entries)):
        if not (entry.effect and entry.effect.surprised):
            writer.add(entry)
        elif later and (later[0].kind == "check" or (later[0].step and later[0].step.check)):
            writer.add(entry, answer="refusal")
        elif not any(_presses_again(each, entry) for each in later):
            writer.add(entry)
    writer.finish()
    steps = passwords.taken_out_of(writer.steps)
    recipe = Recipe.parse({"version": VERSION, "variables": passwords.taken_out_of(writer.defaults), "steps": steps})
    used = {name for step in recipe.steps for name in variables_of(step)}
    unused = [f"No step uses the value given for {name}." for name in variables if name not in used]
    if unused and strict:
        raise InputError("unused_variable", f"{unused[0]} Give each value exactly as it was typed.")
    kept = {name: default for name, default in recipe.variables.items() if name in used}
    return Draft(recipe.model_copy(update={"variables": kept}), (*writer.notes, *unused))


def _presses_again(later: Entry, entry: Entry) -> bool:
    """A try that the site turned down is no part of a recipe that goes on to a better one."""
    same_op = later.step is not None and entry.step is not None and later.step.op == entry.step.op
    return same_op and (later.target or {}).get("name") == (entry.target or {}).get("name")


class _Writer:
    def __init__(
        self, entries: Sequence[Entry], variables: Mapping[str, str], outputs: Sequence[str], passwords: Passwords
    ) -> None:
        self.steps: list[Json] = []
        self.defaults = {name: None if value in passwords else value for name, value in variables.items()}
        self.notes = [
            f"{name} is a password, so it has no default." for name in variables if variables[name] in passwords
        ]
        typed = [entry.step.text or "" for entry in entries if entry.step and entry.step.op in ("fill", "type")]
        self._parameters = Parameters(variables, typed)
        self._variables = variables
        self._outputs = list(outputs)
        self._tabs: dict[str, int] = {}
        self._looks: dict[str, Look] = {}
        self._made = GeneratedValues(self._parameters, {*variables, *outputs}, self.steps, self.notes)
        self._last_check: Check | None = None
        self._last_write: Json | None = None
        """The latest press that wrote, which is what the recipe is for."""
        self._signed_in: int | None = None
        """The number of steps up to a sign-in that is the same for every row."""
        self._unproven: Effect | None = None
        """The latest write, if no check has followed it."""

    def add(self, entry: Entry, answer: str | None = None) -> None:
        if entry.kind == "other":
            self.notes.append(f"Left out: {entry.arguments['what']}.")
            return
        if entry.kind == "navigate":
            url = entry.arguments.get("url")
            step: Json | None = {
                "op": "navigate",
                "url": url and self._parameters.url(url),
                "go": entry.arguments.get("go"),
            }
        elif entry.kind == "read":
            step = self._read(entry)
        elif check := entry.check or (entry.step and entry.step.check):
            step = self._expect(check, entry)
        else:
            assert entry.step
            step = self._act(entry.step, entry)
        if step is None:
            return
        step["tab"] = self._tabs.setdefault(entry.tab, len(self._tabs) + 1)
        if step["op"] == "expect" and entry.check and entry.check == self._last_check:
            return
        self._last_check = entry.check
        self._keep_look(step, entry)
        self._made.loosen(step, entry)
        self.steps.append(step)
        if answer:
            step["answer"] = answer
        else:
            self._note_effect(step, entry)
        self._made.follow(entry, step["tab"])

    def finish(self) -> None:
        if self._last_write:
            self._last_write.setdefault("answer", "write")
        end = self._signed_in or 0
        while end and end < len(self.steps) and self.steps[end]["op"] == "expect":
            end += 1
        if 0 < end < len(self.steps):
            for step in self.steps[:end]:
                step["once"] = True
            self.notes.append(f"Steps 1-{end} sign in. They run once for each worker, and not when signed in already.")
        self.notes += [f"Fragile: step {n} {why}." for n, step in enumerate(self.steps, 1) if (why := _fragility(step))]
        if effect := self._unproven:
            proof = f"text {quote(effect.said[0], 100)}" if effect.said else "some text that shows it"
            self.notes.append(f"No check proves the outcome. To add one, verify {proof}, and save again.")

    def _keep_look(self, step: Json, entry: Entry) -> None:
        earlier, look = self._looks.get(entry.tab, Look()), entry.look
        if look:
            changed = {
                key for key in ("size", "media", "emulate", "mocks") if getattr(look, key) != getattr(earlier, key)
            }
            if look.mockings != earlier.mockings and any(mock.times for mock in look.mocks):
                changed.add("mocks")
            step |= {key: value for key, value in asdict(look).items() if key in changed}
            self.notes += [note for note in map(_mock_note, look.mocks) if note not in self.notes]
            self._looks[entry.tab] = look

    def _note_effect(self, step: Json, entry: Entry) -> None:
        if step["op"] == "expect":
            self._unproven = None
        writes = [each for each in entry.effect.writes if each.own] if entry.effect else []
        if not (entry.effect and writes):
            return
        if any(each.sender == "form" and (each.request.status or 0) // 100 == 3 for each in writes):
            step["answer"] = "redirect"
        if not all(each.repeatable for each in writes):
            self._unproven = entry.effect
            self._last_write = step if step["op"] in ("click", "press", "dialog") else None
            return
        step["repeatable"] = True
        first = self._unproven is None and self._signed_in is None and not names_in(json.dumps(self.steps))
        if first and all(each.signs_in for each in writes):
            self._signed_in = len(self.steps)

    def _act(self, step: Step, entry: Entry) -> Json:
        text = self._parameters.typed
        written = step.model_dump(exclude_defaults=True, exclude={"role", "row", "within"}) | {
            "target": self._aim(step.target or ("" if step.aimed else None), entry.target),
            "to": self._aim(step.to, entry.destination),
            "options": [text(option) for option in step.options],
            "files": [text(file) for file in step.files],
        }
        if step.text is not None:
            written["text"] = self._parameters.whole(step.text) if step.traits.coded_text else text(step.text)
        values = [written.get("text") or "", *written["options"], *written["files"]]
        if step.op in ("fill", "select", "upload") and re.fullmatch(rf"\{{\{{{NAME}\}}\}}", "".join(map(str, values))):
            written["skip_empty"] = True
        if step.text and entry.target and is_masked(entry) and step.text not in self._variables.values():
            return self._without_password(written, entry.target["name"])
        return written

    def _without_password(self, written: Json, field: str) -> Json:
        alias = alias_for(field)
        if (
            note := f"A typed password became the secret {alias}. Put it in a --secrets file to replay."
        ) not in self.notes:
            self.notes.append(note)
        return written | {"op": "fill", "text": None, "secret": alias, "skip_empty": False}

    def _expect(self, check: Check, entry: Entry) -> Json | None:
        if check.kind == "claim" or (as_ref(check.target) and not (entry.target and entry.target["name"])):
            why = "needs a model" if check.kind == "claim" else f"names {check.target}, which has left the page"
            self.notes.append(f"A {check.kind} check was left out: it {why}.")
            return None
        template = {"url": self._parameters.url, "value": self._parameters.typed}.get(
            check.kind, self._parameters.shown
        )
        return {
            "op": "expect",
            "kind": check.kind,
            "value": check.value and template(check.value),
            "ms": entry.step and entry.step.ms,
            "target": self._aim(check.target, entry.target, for_its_text=check.kind in ("text", "no_text")),
        }

    def _read(self, entry: Entry) -> Json | None:
        given = entry.arguments
        taken = sum(step["op"] == "read" for step in self.steps)
        return {
            "op": "read",
            "output": self._outputs[taken] if taken < len(self._outputs) else f"read{taken + 1}",
            "format": given["format"],
            "query": given["query"] and self._parameters.typed(given["query"]),
            "fields": given["fields"],
            "recorded": entry.result,
            "target": self._aim(given["target"], entry.target, for_its_text=True),
        }

    def _aim(self, given: str | None, fingerprint: Json | None, *, for_its_text: bool = False) -> Any:
        if given is None or fingerprint is None:
            return given and self._parameters.shown(given)
        target: Target = target_of(fingerprint)
        if given.startswith("css="):
            target = target.model_copy(update={"css": given[4:]})
        # What is read is known by its place, unless the caller itself asked for it by its words.
        if for_its_text and target.role in ("text", "scroller") and (target.css or as_ref(given)):
            target = without_text(target, keep_row=not target.css)
        return self._parameters.target(target).model_dump(exclude_defaults=True)


def _mock_note(mock: Mock) -> str:
    effect = "will not reach the site for it" if mock.answers or mock.abort else "will get the site's answer late"
    limit = f", {counted(mock.times, 'time')} at most" if mock.times else ""
    return f"Kept the mock {quote(mock.url)}: replays {effect}{limit}. To drop it, take it out of the file's mocks."


def _fragility(step: Json) -> str:
    target = step.get("target") if isinstance(step.get("target"), dict) else {}
    assert isinstance(target, dict)
    if step.get("x") is not None:
        return "goes by coordinates"
    if has_token(step.get("url") or ""):
        return "opens an address with a token, which may expire"
    if target.get("twins"):
        return (
            "is in one of several rows that look alike, and will stop"
            if target.get("row")
            else "is known only by its order"
        )
    if target and not target.keys() & {"name", "label", "test_id", "field", "id", "id_tail", "css"}:
        return "is known only by its place"
    return ""
