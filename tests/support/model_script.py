"""What a scripted model is asked, and what it can do, in terms that belong to no provider."""

from dataclasses import dataclass, field


@dataclass
class Turn:
    """One message of the conversation. `role` is "user", "assistant" or "tool"."""

    role: str
    text: str = ""
    images: int = 0
    calls: list[str] = field(default_factory=list)
    """The names of the tools that it called."""


@dataclass
class Request:
    model: str
    system: str = ""
    turns: list[Turn] = field(default_factory=list)
    tools: list[str] = field(default_factory=list)
    state: object = None
    """What a decider was shown, whether it is Jev or a text model standing in."""
    questions: dict[str, list[str] | None] = field(default_factory=dict)
    """What a decider was asked: the labels of each choice, and None for each yes/no question."""
    path: str = ""
    key: str | None = None
    body: dict = field(default_factory=dict, repr=False)
    """The request as it was sent."""

    @property
    def last(self):
        """The text that came since the model last spoke: the newest tool results, or the prompt."""
        spoke = max((index for index, turn in enumerate(self.turns) if turn.role == "assistant"), default=-1)
        return "\n".join(turn.text for turn in self.turns[spoke + 1 :])

    @property
    def text(self):
        """All the text of the conversation."""
        return "\n".join(turn.text for turn in self.turns)

    @property
    def images(self):
        return sum(turn.images for turn in self.turns)


@dataclass
class Step:
    """One response. Make it with the functions below, and join calls with `+` to send them in one reply."""

    text: str = ""
    calls: tuple = ()
    value: object = None
    picks: dict | None = None
    stop: str = "done"
    status: int = 200
    headers: dict = field(default_factory=dict)
    raw: str | None = None
    hangs: bool = False
    tokens: tuple[int, int] | None = (100, 10)
    signature: str | None = None
    """Signed thinking, which a client must send back."""

    def __add__(self, other):
        return Step(self.text + other.text, self.calls + other.calls)


def say(text):
    return Step(text)


def call(tool, /, **arguments):
    return Step(calls=((tool, arguments),))


def answer(value):
    """JSON for a request with a schema, sent in whichever way the client asked for it."""
    return Step(value=value)


def decide(**picks):
    """A decider's answers: a label or `(label, confidence)` for a choice, and the probability of yes for a yes/no.

    A choice that is left out gets "none", or else its first label. A yes/no that is left out gets 0.
    """
    return Step(picks=picks)


def pass_trial():
    """The right answers to the questions that a text model is asked after its first yes as a decider."""
    return decide(lamp=0.9, price=0.9)


def malformed(tool):
    """A call whose arguments are cut-off JSON. Where the wire cannot carry that, its nearest equal."""
    return Step(calls=((tool, '{"steps": [{"op'),))


def refusal():
    return Step(stop="refused")


def truncated(text):
    return Step(text, stop="truncated")


def empty():
    return Step()


def http_error(status, message="scripted fault"):
    return Step(message, status=status)


def rate_limit(retry_after=0):
    headers = {"Retry-After": str(int(retry_after)), "Retry-After-Ms": str(int(retry_after * 1000))}
    return Step("slow down", status=429, headers=headers)


def raw(body, status=200):
    """A response with exactly this body."""
    return Step(raw=body, status=status)


def hang():
    """No response, for as long as the client waits."""
    return Step(hangs=True)
