from common import *  # noqa: F403
from common import INSTALLED_APPS

INSTALLED_APPS += ["django.contrib.admin"]
