"""The operator's limits, as one session meets them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from surefoot.errors import PolicyError
from surefoot.policy.files import FilePolicy
from surefoot.policy.origins import OriginPolicy, is_development, is_loopback, origin_of
from surefoot.policy.redaction import MASK, NOT_SHOWN
from surefoot.policy.secrets import Secrets
from surefoot.settings import Settings

_MARK = re.compile(r"\[(?:masked|secret:[\w.-]+)\]")


@dataclass
class SessionPolicy:
    settings: Settings
    origins: OriginPolicy
    files: FilePolicy
    secrets: Secrets
    file_hooks: Sequence[Callable[[], None]]
    """Each is called before a local file is opened, so that it can be kept from leading to others."""
    downloaded: list[Path] = field(default_factory=list)
    tainted: bool = False
    """Whether a secret has gone into one of the session's pages."""

    def readable(self, path: str) -> Path:
        """A file that was granted, or one of the session's own downloads."""
        file = self.files.readable(path, self.downloaded)
        for hook in self.file_hooks:
            hook()
        return file

    def download_called(self, target: str | None) -> Path | None:
        """The session's own download that a target names, by its path or else as the latest of that file name."""
        for path in reversed(self.downloaded) if target else ():
            if target and path.name in target and (target == path.name or self.files.resolve(target) == path.resolve()):
                return self.files.readable(str(path), self.downloaded)
        return None

    def reveal(self, alias: str, frame_url: str, top_url: str) -> str:
        value = self.secrets.reveal(alias, frame_url, top_url)
        self.tainted = True
        return value

    @property
    def allows_artifacts(self) -> bool:
        return not self.tainted or self.settings.allow_sensitive_artifacts

    @property
    def covers_pictures(self) -> bool:
        """Whether a picture may show a password or a card that was typed, and must not."""
        return bool(self.secrets.typed) and not self.settings.allow_sensitive_artifacts

    def check_artifact(self, what: str) -> None:
        """Refuse to make something that could hold a secret where redaction cannot reach."""
        if not self.allows_artifacts:
            message = f"{what} could show a secret that this session has used, so it is refused."
            raise PolicyError("sensitive_artifact", f"{message} The operator can pass --allow-sensitive-artifacts.")

    def check_development(self, what: str, url: str) -> None:
        if not is_development(url, self.settings.develop_origin):
            origin = origin_of(url)
            message = f"{what} is only for a site under development, and {origin or 'this page'} is not on loopback."
            advice = f" The operator can pass --develop-origin {origin}." if origin else " Open the site first."
            raise PolicyError("not_development", message + advice, origin=origin)

    def refuse_redacted(self, *texts: str | None) -> None:
        """Text that was read from a page has a mark wherever it happened to hold a secret."""
        if NOT_SHOWN in texts:
            raise PolicyError("redacted_text", "The old value is not known, so it cannot be put back. Set it by hand.")
        marks = _MARK.findall(" ".join(filter(None, texts)))
        in_use = self.secrets.withholds or self.secrets.typed.has_masked
        if MASK in texts or (marks and in_use):
            message = f"It has the mark {marks[0]} in place of text that is hidden from you, so it is not sent."
            raise PolicyError("redacted_text", f"{message} To enter a secret, use fill with secret.")

    def check_password_text(self, url: str) -> None:
        if not self.settings.allow_password_text and not is_loopback(url):
            known = f" (known: {', '.join(self.secrets.aliases)})" if self.secrets.aliases else " from a --secrets file"
            message = f"Plain text is not typed into a password field. Use fill with secret: ALIAS{known},"
            raise PolicyError("password_text", f"{message} or have the operator pass --allow-password-text.")
