"""Django's settings. `launch.py` passes what differs between sites through the environment."""

import os
import secrets
from pathlib import Path
from urllib.parse import urlsplit

from tussle import limits
from tussle.site.channels.discord.keys import sign_in_app
from tussle.site.core.database.config import database_settings, database_url

DATA = Path(os.environ.get("TUSSLE_DATA", "tussle-data"))
PUBLIC_URL = os.environ.get("TUSSLE_URL", "").rstrip("/")
DEMO = os.environ.get("TUSSLE_DEMO") == "1"
LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "[::1]"]

# Without a data folder's key, as in tests, sessions last only as long as the process.
SECRET_KEY = os.environ.get("TUSSLE_SECRET_KEY") or secrets.token_urlsafe(50)
DEBUG = False
ALLOWED_HOSTS = [*LOOPBACK_HOSTS, *filter(None, [urlsplit(PUBLIC_URL).hostname])]
if os.environ.get("TUSSLE_ANY_HOST") == "1":
    ALLOWED_HOSTS = ["*"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
_HTTPS = urlsplit(PUBLIC_URL).scheme == "https"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _HTTPS
SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc or None
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if _HTTPS else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = _HTTPS
SESSION_COOKIE_AGE = 90 * 24 * 3600
CSRF_COOKIE_HTTPONLY = True
CSRF_FAILURE_VIEW = "tussle.site.core.error_pages.stale_form"
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.FORM_BYTES
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
DATA_UPLOAD_MAX_NUMBER_FILES = 2

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "tussle.site",
]
MIDDLEWARE = [
    "tussle.site.core.headers.safety_headers",
    "tussle.site.core.error_pages.health_check",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "tussle.site.core.receipts.ReceiptMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "tussle.site.core.api.middleware.api_calls",
    "tussle.site.transfer.pages.old_addresses",
]
ROOT_URLCONF = "tussle.site.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "DIRS": sorted(Path(__file__).parent.glob("**/templates")),
        "OPTIONS": {
            "builtins": [
                "django.templatetags.static",
                "tussle.site.core.filters",
                "tussle.site.profiles.presenters",
                "tussle.site.rankings.presenters.tags",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
# It writes a form's fields in half the time, which counts where there are hundreds of options.
FORM_RENDERER = "django.forms.renderers.Jinja2"

DATABASES = {"default": database_settings(DATA, database_url())}

AUTH_USER_MODEL = "tussle.Account"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}"}
    for name in ("MinimumLengthValidator", "CommonPasswordValidator", "UserAttributeSimilarityValidator")
]

DISCORD_APP = sign_in_app(DATA)
if DISCORD_APP:
    INSTALLED_APPS += [
        f"allauth{part}" for part in ("", ".account", ".socialaccount", ".socialaccount.providers.discord")
    ]
    MIDDLEWARE.append("allauth.account.middleware.AccountMiddleware")
    ACCOUNT_USER_MODEL_EMAIL_FIELD = None
    SOCIALACCOUNT_ADAPTER = "tussle.site.channels.discord.views.sign_in.Adapter"
    SOCIALACCOUNT_PROVIDERS = {"discord": {"APP": DISCORD_APP, "SCOPE": ["identify"]}}

USE_TZ, TIME_ZONE, USE_I18N = True, "UTC", False
STATIC_URL = "/static/"
STATICFILES_DIRS = [("balance", Path(__file__).parents[1] / "render" / "balance" / "static")]
WHITENOISE_USE_FINDERS = True

# Only faults are logged, and without the private links that their addresses can hold.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"safe": {"()": "tussle.site.logs.SecretHidingFormatter"}},
    "handlers": {"errors": {"class": "logging.StreamHandler", "level": "ERROR", "formatter": "safe"}},
    "root": {"handlers": ["errors"]},
    "loggers": {
        "django": {"handlers": ["errors"], "propagate": False},
        "django.security": {"level": "CRITICAL"},
        "tussle": {"handlers": ["errors"], "propagate": False},
    },
}
