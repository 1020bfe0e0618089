"""The settings that every site has, in every release. The environment says which copy this is."""

import os
from pathlib import Path

_DATABASE = Path(os.environ["SITE_DATABASE"])
_SITE = os.environ["DJANGO_SETTINGS_MODULE"].partition(".")[0]

SECRET_KEY = "only for loopback"
ALLOWED_HOSTS = ["127.0.0.1"]
ROOT_URLCONF = f"{_SITE}.urls"
INSTALLED_APPS = [
    _SITE,
    *(f"django.contrib.{name}" for name in ("auth", "contenttypes", "sessions", "messages", "staticfiles")),
]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
CONTEXT = [
    "django.template.context_processors.request",
    "django.template.context_processors.i18n",
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {"context_processors": CONTEXT},
    }
]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": str(_DATABASE), "OPTIONS": {"timeout": 30}}}
LOGGING = {"version": 1, "handlers": {"log": {"class": "logging.StreamHandler"}}, "root": {"handlers": ["log"]}}
MIGRATION_MODULES = {_SITE: "site_migrations"}  # Made when seeding, in the folder that Django runs in.
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
SESSION_ENGINE = "django.contrib.sessions.backends.signed_cookies"  # A sign-in outlasts a reset of the data.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
TIME_ZONE = "UTC"
USE_TZ = True
STATIC_URL = "/static/"
MEDIA_URL = "/media/"
MEDIA_ROOT = str(_DATABASE.with_name("media"))
