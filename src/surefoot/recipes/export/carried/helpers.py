"""The helpers of a test for pytest-playwright. Surefoot never imports this. `helpers.ts` is its twin."""

import json
import re
import time
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import (
    Dialog,
    ElementHandle,
    Error,
    Frame,
    FrameLocator,
    Locator,
    Page,
    Request,
    Response,
    expect,
)

Scope = Page | Frame | FrameLocator

IN_FLIGHT: dict[Request, float] = {}

ANSWERS: dict[str, int] = {}

PAGE_SCRIPT = ""


def watch(page: Page) -> None:
    """A stream, or a worker's script, is never seen to end. So only pages and data are awaited for long."""

    def on_request(sent: Request) -> None:
        IN_FLIGHT[sent] = time.monotonic() + (5 if sent.resource_type in ("document", "fetch", "xhr") else 0.5)

    def on_end(sent: Request) -> None:
        IN_FLIGHT.pop(sent, None)

    def on_response(answer: Response) -> None:
        if answer.request.method not in ("GET", "HEAD", "OPTIONS"):
            ANSWERS[answer.url] = answer.status

    page.context.add_init_script(PAGE_SCRIPT)
    page.context.on("response", on_response)
    page.context.on("request", on_request)
    page.context.on("requestfinished", on_end)
    page.context.on("requestfailed", on_end)


def ask(owner: Page | Locator | ElementHandle, name: str, given: Any = None) -> Any:
    """What a function of the page script returns."""
    return owner.evaluate(f"(element, given) => recipeTools.{name}(element, given)", given)


def ask_for(owner: Locator | ElementHandle, name: str, given: Any = None) -> Any:
    """The element that a function of the page script finds, or None."""
    return owner.evaluate_handle(f"(element, given) => recipeTools.{name}(element, given)", given).as_element()


def remains(element: ElementHandle) -> bool:
    try:
        return bool(element.evaluate("element => element.isConnected"))
    except Error:
        return False  # Its whole document has gone.


def settled(page: Page) -> dict[str, int]:
    """Waits for what a step set off, for at most 5 s. Gives the status of each write."""
    until, quiet = time.monotonic() + 5, 0
    while quiet < 2 and time.monotonic() < until and page.context.pages:
        shown = page.context.pages[0] if page.is_closed() else page
        try:
            busy = ask(shown, "isBusy")
        except Error:
            busy = True  # It is between two documents.
        quiet = 0 if busy or max(IN_FLIGHT.values(), default=0) > time.monotonic() else quiet + 1
    return {url: ANSWERS.pop(url) for url in list(ANSWERS)}


def written(page: Page) -> None:
    """After a step that writes. Beside a write that was taken, one to another host may only be a report."""
    answers = settled(page)
    refused = [url for url, status in answers.items() if status >= 400]
    for url in refused:
        own = len(refused) == len(answers) or urlsplit(url).hostname == urlsplit(page.url).hostname
        assert not own, f"The site refused the write to {url} with {answers[url]}."


def appears(page: Page, target: Locator) -> bool:
    """The page has settled, so what has not come within a second will not."""
    until = time.monotonic() + 1
    while not target.count() and time.monotonic() < until:
        page.wait_for_timeout(25)
    return target.count() > 0


SPACE = r"[\s\u200e\u200f\u202a-\u202e\u2066-\u2069]*"  # Direction marks are no part of a text.


def spaced(text: str) -> str:
    """A pattern for a text with any white space, except between digits."""
    letters = re.findall(r"\d+|\s+(?=\d)|\S", re.sub(r"(?<!\d)\s+", "", text))
    # Playwright's selectors take these marks in a pattern only as codes.
    codes = {mark: f"[\\x{ord(like[0]):x}{like[1:]}]" for like in ("'‘’", '"“”', *"`>/") for mark in like}
    return SPACE.join(r"\s" if each.isspace() else codes.get(each) or re.escape(each) for each in letters)


def called(name: str, count: str = "") -> re.Pattern[str]:
    """A whole name, past icons, the marks of a label and a count in brackets. One that ends in … was cut short."""
    edge = r"[\s*:\u200b-\u200f\u202a-\u202e\u2066-\u2069\ue000-\uf8ff]*"
    end = "" if name.endswith("…") else rf"{edge}(?:\(\d+\+?\))?{count}{edge}$"
    words = spaced(name.removesuffix("…").strip(" *:") or name)
    again = "" if name[:1].isdigit() else rf"(?:\s*{words})?"  # Markup may give a label twice.
    return re.compile(f"^{edge}{count}{words}{again}{end}")


def by_role(scope: Scope, role: Any, name: str) -> Locator:
    """Also one with a badge that counts, a box that is hidden behind its label, and an editor that has no role."""
    found = scope.get_by_role(role, name=called(name))
    if role == "textbox":
        kinds = ("placeholder", "aria-placeholder", "data-placeholder")
        hinted = scope.locator(", ".join(f"[{kind}={json.dumps(name, ensure_ascii=False)}]" for kind in kinds))
        return found.or_(scope.get_by_label(called(name)).or_(hinted).and_(scope.locator("[contenteditable]:visible")))
    if role in ("checkbox", "radio", "switch"):
        boxes = scope.locator(":visible > input:is([type=checkbox], [type=radio])")
        found = found.or_(scope.get_by_label(called(name)).and_(boxes))
    counted = scope.get_by_role(role, name=called(name, r"(?:\s*(?<!\d)\d[\d.,]*[k+]?(?!\d)\s*)?"))
    badge = scope.get_by_text(re.compile(r"^\s*\d[\d.,]*[k+]?\s*$"))
    return found.or_(counted.filter(has=badge).filter(has=scope.get_by_text(re.compile(spaced(name)))))


def by_words(scope: Scope, words: str, field: bool) -> Locator:
    """What a bare name means: a control that is called so or, unless a field is wanted, the words themselves."""
    found = scope.get_by_label(called(words)).or_(scope.get_by_placeholder(words, exact=True))
    if field:
        return found.or_(scope.get_by_role("group", name=called(words))).filter(visible=True)
    said = scope.get_by_text(called(words))
    return said.or_(found.filter(has_not=said)).filter(visible=True)


def recounted(scope: Scope, name: str, href: str) -> Locator:
    """A link that leads where it did, whatever its name has come to count."""
    shape = r"\s*\d[\d.,]*\s*".join(map(spaced, re.split(r"\d[\d.,]*", name)))
    return scope.get_by_role("link", name=re.compile(rf"^\W*{shape}\W*$")).and_(scope.locator(href))


def captioned(scope: Scope, caption: str, control: Locator) -> Locator:
    """The first such control after a text that no markup ties to it."""
    text = scope.get_by_text(called(caption)).filter(visible=True)
    return text.locator("xpath=following::*[position() < 40]").and_(control).first


def one(scope: Scope, found: Locator, like: Sequence[str] = (), section: str = "") -> Locator:
    """Of several namesakes, those that are most as recorded. If several are left, Playwright refuses to act."""
    if found.count() == 1:
        return found
    found.first.wait_for(state="attached")
    hints = [scope.locator(each) for each in (":visible", ":is(dialog:modal, [aria-modal=true]) *", *like)]
    for hint in [*hints, *([under(scope, section, found)] if section else [])]:
        if found.count() < 2:
            return found
        found = found.and_(hint) if found.and_(hint).count() else found
    places = set(found.evaluate_all("all => all.map((each) => each.href)"))
    return found.first if len(places) == 1 and re.fullmatch(r"http.*[^#]", str(places.pop())) else found


def twin(found: Locator, index: int, count: int) -> Locator:
    """Exact twins have only their order, which means something only while they are as many as they were."""
    found.first.wait_for(state="attached")
    if found.count() == 1 and ask(found, "hiddenTwins") >= count - 1:
        return found
    expect(found).to_have_count(count)
    return found.nth(index)


def in_column(scope: Scope, column: str) -> Locator:
    """A row's cell under a title. Unless just one column has the title, it is any part of the row."""
    title = " ".join(re.sub("[\"'‘’“”*:]", "", column).lower().split())
    capitals = "".join(each for each in title if len(each.upper()) == 1)
    folded = f"""normalize-space(translate(translate(., '"‘’“”*:', ''), "{capitals.upper()}'", "{capitals}"))"""
    table = "ancestor::*[self::table or @role='table' or @role='grid' or @role='treegrid'][1]"
    says = f'descendant-or-self::node()[{folded} = "{title}"]'
    head = f"{table}/descendant::*[self::tr or @role='row'][1]/*[self::th or self::td or @role='columnheader'][{says}]"
    cell = f"*[count(preceding-sibling::*) = count({head}/preceding-sibling::*)]"
    return scope.locator(f"xpath=self::*[count({head}) = 1]/{cell} | self::*[count({head}) != 1]")


def steady(text: str) -> str:
    """A pattern for a row's text, which was recorded without its sums and times."""
    sums = r"[$€£¥₹]\s?\d[\d.,]*|\d[\d.,]*\s?(?:[$€£¥₹%]|kr|USD|EUR|GBP)"
    times = r"\d\d?:\d\d(?::\d\d)?(?:\s?[AaPp][Mm])?|(?:\d+|an?) (?:second|minute|hour|day|week|month|year)s?(?: ago)?"
    gap = rf"(?!(?<=\d)\d){SPACE}(?:(?:{sums}|{times})\s*)*"
    return gap.join(["", *map(spaced, text.split()), ""])


def in_row(scope: Scope, cells: Sequence[str | list[str]], control: Locator) -> Locator:
    """The control in the smallest row or card that says each of `cells`: a text, or a column and its whole text."""
    row, texts = scope.locator("*"), [cell if isinstance(cell, str) else cell[1] for cell in cells]
    for text in texts:
        row = row.filter(
            has_text=re.compile(spaced(max(text.split(), key=len, default="")))
        )  # This is quick, and leaves few for the rest.
    placed = []
    for cell, text in zip(cells, texts, strict=True):
        own = f":text-is({json.dumps(text, ensure_ascii=False)})"
        whole = scope.get_by_text(re.compile(f"^{steady(text)}$")).or_(scope.locator(f":scope{own}, {own}"))
        if not isinstance(cell, str):
            placed += [in_column(scope, cell[0]).filter(has=whole)] if cell[0] else []
        elif re.search(r"\D.*\d$", text):
            whole = whole.or_(scope.get_by_text(re.compile(rf"(?<!\w){spaced(text)}(?![\w-]|[.,]\d)")))
        row = row.filter(has=whole)
    row = row.filter(has=control, has_not=scope.locator("tr, [role=row], article", has=control))
    for each in placed:  # A column is slow to find, so this comes last.
        row = row.filter(has=each)
    return row.filter(has_not=row).locator(control)


def row_saying(scope: Scope, words: str, control: Locator) -> Locator:
    """The control in the row that has `words` as a whole cell or, if none has, among its words."""
    whole = in_row(scope, [["", each.strip()] for each in words.split("|") if each.strip()], control)
    said = scope.get_by_text(re.compile(rf"(?<!\w)(?<!\w[-./@]){spaced(words)}(?![-./@]?\w)", re.IGNORECASE))
    row = scope.locator("tr, [role=row], li, [role=listitem], article", has=said).filter(has=control)
    return whole.or_(scope.locator(":root", has_not=whole).locator(row.filter(has_not=row).locator(control)))


def under(scope: Scope, section: str, control: Locator) -> Locator:
    """The control whose nearest heading, or whose labelled region, is `section`."""
    kinds = " or ".join(f"self::{tag}" for tag in ("h1", "h2", "h3", "h4", "h5", "h6", "legend", "caption"))
    before, titled = "ancestor-or-self::*/preceding-sibling::*", f"[{kinds} or @role='heading']"
    # A heading in a block with fields or text of its own is that block's.
    bar = "[count(*) < 6][not(self::tr|self::li|self::section|self::fieldset|self::article|.//p|.//input|.//select)]"
    heading = scope.locator(f"xpath=({before}{titled} | {before}{bar}/*{titled}[1])[last()]")
    headed = control.filter(has=heading.filter(has_text=called(section)))
    return headed.or_(scope.get_by_label(section, exact=True).locator(control))


def within(scope: Scope, name: str, control: Locator) -> Locator:
    """The control in a region of this name, or anywhere in the section of such a heading."""
    levels = [" or ".join(f"self::h{each}" for each in range(1, last + 1)) for last in range(1, 7)]
    titles = [*(f"preceding::*[{each}][1]" for each in levels), "ancestor::*/legend", "ancestor::*/caption"]
    heading = scope.locator(f"xpath={' | '.join(titles)} | ancestor::details/summary").filter(has_text=called(name))
    return control.filter(has=heading).or_(scope.get_by_label(called(name)).locator(control))


def chosen_option(select: Locator, wanted: str) -> Locator:
    """The chosen option, if `wanted` is its label or its value."""
    by_value = select.locator(f"option[value={json.dumps(wanted, ensure_ascii=False)}]")
    return select.locator("option:checked").and_(select.get_by_text(wanted, exact=True).or_(by_value))


def frame_at(page: Page, path: str) -> Frame:
    """A frame that has no name is known by its address, which need not be its src."""
    until = time.monotonic() + 5
    while True:
        frames = [each for each in page.frames if each.parent_frame and urlsplit(each.url).path.endswith(path)]
        if len(frames) == 1:
            return frames[0]
        assert time.monotonic() < until, f"There are {len(frames)} frames at {path}."
        page.wait_for_timeout(25)


def surface(target: Locator | ElementHandle) -> Any:
    return ask_for(target, "surfaceOf")


def tick(target: Locator, wanted: bool) -> None:
    """Playwright's own check refuses a box that is drawn by its label, and one that leaves the page when ticked."""
    box = ask_for(target, "boxOf")
    for _ in range(2 if ask(box, "isTicked") == "mixed" else 1):
        if remains(box) and ask(box, "isTicked") != wanted:
            surface(box).click()
            settled(target.page)
    assert not remains(box) or ask(box, "isTicked") == wanted, "The box did not change."


def choose(target: Locator, texts: list[str]) -> None:
    """Chooses in a select, a group of options or any other dropdown."""
    page, control = target.page, ask_for(target, "fieldOf")
    if (places := ask(control, "nativeOptions", texts)) is not None:
        if -1 in places:
            control.select_option(texts)  # This waits for an option that is yet to come.
        else:
            control.select_option(index=places)
        return
    for number, text in enumerate(texts):
        if not ask(control, "isOpen", number > 0):
            surface(control).click()
        option = option_in(page, control, text)
        if not ask(option, "isChosen"):
            surface(option).click()
        settled(page)
    close_list(page, control)


def option_in(page: Page, control: ElementHandle, text: str) -> Any:
    """Finds an option by looking, then by typing, then by scrolling."""
    until, typed, scrolled = time.monotonic() + 10, False, False
    while True:
        settled(page)
        if option := ask_for(control, "optionCalled", text):
            return option
        assert time.monotonic() < until, f"There is no option {text!r}."
        if not typed and (box := ask_for(control, "searchBox")):
            box.fill(text[:-1])
            page.keyboard.type(text[-1:])
            typed = True
        else:
            scrolled = ask(control, "scrollOptions", not scrolled)


def close_list(page: Page, control: ElementHandle) -> None:
    if remains(control) and ask(control, "isExpanded"):
        page.keyboard.press("Escape")
        settled(page)
    if remains(control) and ask(control, "isListShown"):
        ask(control, "pressOutside")


def enter(target: Locator, text: str, stay: bool = False) -> None:
    """Fills a field of any kind. Unless the next step needs the focus to `stay`, it then leaves the field."""
    page, field = target.page, ask_for(target, "fieldOf")
    plan = ask(field, "planFor", text)
    kind, pieces = plan["kind"], plan["pieces"]
    if kind == "choice":
        choose(target, pieces)
        return
    ask(field, "isOpen")
    if kind == "slider":
        # Handles cannot pass each other, so the lower one may need a second turn.
        for index in (0, 1, 0) if len(pieces) == 2 else (0,):
            slide(page, field, index, pieces[index])
        for index, piece in enumerate(pieces):
            assert ask(field, "wayTo", [index, piece])["way"] == 0, f"The slider does not go to {piece}."
    elif kind == "sections":
        for index, piece in enumerate(pieces):
            ask_for(field, "partOf", index).select_text()
            page.keyboard.type(piece) if piece else page.keyboard.press("Delete")
    elif kind == "editor":
        field.press("ControlOrMeta+a")
        if not (text and ask(field, "paste", text)):
            page.keyboard.insert_text(text) if text else page.keyboard.press("Backspace")
    else:
        field.fill(pieces[0])
    if not stay and kind != "editor":
        leave(target, field, kind, pieces[0])


def slide(page: Page, field: ElementHandle, index: int, wanted: str) -> None:
    """Moves a handle by keys, until it is there, is past it or goes no further."""
    ask_for(field, "partOf", index).focus()
    state = ask(field, "wayTo", [index, wanted])
    if (way := state["way"]) is None:
        page.keyboard.press("Home")
        state = ask(field, "wayTo", [index, wanted])
    while state["way"] == way != 0:
        page.keyboard.press("ArrowLeft" if way == -1 else "ArrowRight")
        before, state = state, ask(field, "wayTo", [index, wanted])
        if state == before:
            settled(page)
            if (state := ask(field, "wayTo", [index, wanted])) == before:
                return


def leave(target: Locator, field: ElementHandle, kind: str, text: str) -> None:
    """A dropdown that drops typed text wants an option. Some pickers take a date only on Enter."""
    page = target.page
    settled(page)
    if not remains(field):
        return
    if kind == "picker" and ask(field, "isListShown"):
        page.keyboard.press("Tab")
    ask(field, "dropFocus")
    settled(page)
    if kind in ("picker", "suggesting") and remains(field) and not ask(field, "holds", text):
        if kind == "suggesting" or ask(field, "isCombobox"):
            choose(target, [text])
            return
        field.fill(text)
        ask(field, "withholdKey")
        field.press("Enter")
        settled(page)
        assert ask(field, "holds", text), f"The field did not keep {text!r}."
    if kind in ("picker", "sections"):
        close_list(page, field)


def upload(target: Locator, files: list[str]) -> None:
    with target.page.expect_file_chooser() as opening:
        target.click()
    opening.value.set_files(files)


def eventually(page: Page, holds: Callable[[], bool], failure: str, timeout: float) -> None:
    until = time.monotonic() + timeout / 1000
    while True:
        try:
            if holds():
                return
        except Error as error:  # The page may be between two documents.
            if time.monotonic() > until:
                raise AssertionError(failure) from error
        else:
            assert time.monotonic() < until, failure
        page.wait_for_timeout(25)


def expect_text(page: Page, text: str, shown: bool, timeout: float = 5000) -> None:
    """In any frame. A text does not begin inside a word, nor end inside a number: "Unpaid" does not say "Paid"."""

    def says() -> bool:
        found = (frame.get_by_text(text).filter(visible=True).element_handles() for frame in page.frames)
        return any(ask(each, "standsWhole", text) for elements in found for each in elements)

    eventually(page, lambda: says() == shown, f"The page {'does not say' if shown else 'says'} {text!r}.", timeout)


def expect_text_in(target: Locator, text: str, shown: bool, timeout: float = 5000) -> None:
    failure = f"The element {'does not say' if shown else 'says'} {text!r}."
    eventually(target.page, lambda: ask(target, "elementSays", text) == shown, failure, timeout)


def expect_title(page: Page, text: str, timeout: float = 5000) -> None:
    eventually(
        page, lambda: ask(page.locator(":root"), "titleSays", text), f"The title does not say {text!r}.", timeout
    )


def learn(source: Locator, kind: str, pattern: str, alone: bool, timeout: float = 5000) -> list[str]:
    """The groups of a pattern in the url, the title or the text. With `alone`, it must match in one way only."""
    page, until = source.page, time.monotonic() + timeout / 1000
    while True:
        text = page.url if kind == "url" else page.title() if kind == "title" else source.inner_text()
        if ways := list(dict.fromkeys(each.groups() for each in re.finditer(pattern, text, re.IGNORECASE))):
            assert len(ways) == 1 or not alone, f"{len(ways)} texts are like {pattern}."
            return list(ways[0])
        assert time.monotonic() < until, f"Nothing in the {kind} is like {pattern}."
        page.wait_for_timeout(25)


def read_fields(source: Locator, plan: str) -> str:
    return json.dumps(ask(source, "fieldsIn", plan), ensure_ascii=False)


def read_tables(source: Locator) -> str:
    return json.dumps(ask(source, "tablesIn"), ensure_ascii=False)


def read_links(source: Locator) -> str:
    return json.dumps(ask(source, "linksIn"), ensure_ascii=False)


def newest_popup(known: list[Page]) -> Page:
    context = known[0].context
    popups = [page for page in context.pages if page not in known]
    return popups[-1] if popups else context.wait_for_event("page")


def answer_dialogs(page: Page, answers: list[bool | str]) -> list[bool | str]:
    """Each dialog takes the next answer: True accepts, False dismisses, and text answers a prompt."""

    def on_dialog(dialog: Dialog) -> None:
        answer = answers.pop(0) if answers else False
        if answer is False:
            dialog.dismiss()
        else:
            dialog.accept(dialog.default_value if answer is True else answer)

    page.context.on("dialog", on_dialog)
    return answers


def keep_last(answers: list[bool | str], count: int) -> None:
    """Drops the answer to an optional dialog that did not come."""
    del answers[: max(0, len(answers) - count)]


DEVTOOLS: dict[Page, Any] = {}


def emulate(page: Page, commands: Sequence[Sequence[str]]) -> None:
    """Playwright cannot change an open page's device, place or network, so this asks Chromium itself."""
    if page not in DEVTOOLS:
        DEVTOOLS[page] = page.context.new_cdp_session(page)
        DEVTOOLS[page].send("Network.enable")
    for method, params in commands:
        if "Geolocation" in method:
            page.context.grant_permissions(["geolocation"])
        DEVTOOLS[page].send(method, json.loads(params))


def mock(page: Page, mocks: Sequence[dict[str, Any]]) -> None:
    """In place of the earlier ones. Of several that match a request, the last counts."""

    def on_request(route: Any) -> None:
        sent = route.request
        fitting = [
            each
            for each in mocks
            if each["times"] and each["method"] in ("", sent.method) and re.match(each["url"], sent.url)
        ]
        if not fitting:
            route.fallback()
            return
        found = fitting[-1]
        found["times"] -= 1
        page.wait_for_timeout(found["ms"])
        if "status" in found:
            by_start = {"{": "application/json", "[": "application/json", "<": "text/html"}
            kind = {"script": "text/javascript", "stylesheet": "text/css"}.get(sent.resource_type)
            kind = kind or by_start.get(found["body"].lstrip()[:1], "text/plain")
            route.fulfill(status=found["status"], body=found["body"], content_type=f"{kind}; charset=utf-8")
        elif found["abort"]:
            route.abort()
        else:
            route.fallback()

    page.unroute_all(behavior="ignoreErrors")
    page.route("**/*", on_request)
