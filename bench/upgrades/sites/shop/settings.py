import oscar
from common import *  # noqa: F403
from common import CONTEXT, INSTALLED_APPS, MIDDLEWARE
from oscar.defaults import *  # noqa: F403

INSTALLED_APPS += [name for name in (*oscar.INSTALLED_APPS, "sorl.thumbnail") if name not in INSTALLED_APPS]
MIDDLEWARE += ["oscar.apps.basket.middleware.BasketMiddleware"]
CONTEXT += [
    "oscar.apps.search.context_processors.search_form",
    "oscar.apps.checkout.context_processors.checkout",
    "oscar.apps.communication.notifications.context_processors.notifications",
    "oscar.core.context_processors.metadata",
]
SITE_ID = 1
LANGUAGES = [("en-us", "English")]
AUTHENTICATION_BACKENDS = [
    "oscar.apps.customer.auth_backends.EmailBackend",
    "django.contrib.auth.backends.ModelBackend",
]
HAYSTACK_CONNECTIONS = {"default": {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"}}
OSCAR_INITIAL_ORDER_STATUS = "Pending"
OSCAR_ORDER_STATUS_PIPELINE = {"Pending": ("Packed", "Cancelled"), "Packed": (), "Cancelled": ()}
