"""What the operator chooses at start. Neither a model nor a page can change it afterwards."""

from surefoot.settings.load import load_settings
from surefoot.settings.model import Settings
from surefoot.settings.values import Size

__all__ = ["Settings", "Size", "load_settings"]
