"""Which lines of a listing a release promised: those whose names all stand in the code of its user docs."""

import re

PAGES = ("README.md", "docs/*.md", "examples/*/README.md", "src/surefoot/cli/shell/SKILL.md")
FOR_CONTRIBUTORS = {"architecture.md", "benchmarks.md", "contributing.md", "real-applications.md"}

_EXPORT = r"^surefoot\.(?:(?:sync|recipes|agent|programs|develop)\.)?\w+"
"""The manual makes every name in an `__all__` public, so only what follows it has to be shown."""
_NAME_IN_A_FACT = (
    r"^has (?!__)(\S+)",
    r"^takes (\S+)(?: VALUE| by name)?$",
    r"^(\S+) (?:defaults to|can be) ",
    r"can be (?!repeated$)(.+)",
)


def words_in(checkout):
    """Of the code blocks and the code spans in that checkout's user docs. `--no-images` also stands for `images=`."""
    pages = [page for pattern in PAGES for page in checkout.glob(pattern) if page.name not in FOR_CONTRIBUTORS]
    texts = [page.read_text(encoding="utf-8") for page in pages]
    code = [each for text in texts for each in re.findall(r"```.*?```|`[^`\n]+`", text, re.DOTALL)]
    text = " ".join(code)
    return _words(text) | _words(" ".join(re.findall(r"--no-(\S+)", text)))


def shows(words, part, subject, fact):
    """The subject of an output or a route is our own account of a call, so only a route's path is a name."""
    owner = {"outputs": "", "routes": subject.rpartition(" ")[2]}.get(part, re.sub(_EXPORT, "", subject))
    names = [name for pattern in _NAME_IN_A_FACT for name in re.findall(pattern, fact)]
    return _words(" ".join([owner, *names])) <= words


def _words(text):
    """A setting has one word, whether it is written as a flag, a variable, a key or a keyword."""
    spellings = re.findall(r"[a-z][\w-]*", text.lower(), re.ASCII)
    return {re.sub("^surefoot_", "", each.replace("-", "_")) for each in spellings}
