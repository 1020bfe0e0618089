import os
from importlib.util import find_spec

from common import *  # noqa: F403
from common import INSTALLED_APPS

CORE = "wagtail" if find_spec("wagtail.models") else "wagtail.core"
_PARTS = ("contrib.redirects", "sites", "users", "snippets", "documents", "images", "search", "admin")
INSTALLED_APPS += [*(f"wagtail.{name}" for name in _PARTS), CORE, "modelcluster", "taggit", "django_filters"]

WAGTAIL_SITE_NAME = "Festival"
WAGTAILADMIN_BASE_URL = os.environ["SITE_URL"]
WAGTAIL_ENABLE_UPDATE_CHECK = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
