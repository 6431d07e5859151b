"""The site's real settings, with its database in a scratch file and a quick password hash."""

import atexit
import shutil
import tempfile

from tussle.site.settings import *  # noqa: F403
from tussle.site.settings import DATABASES

_folder = tempfile.mkdtemp(prefix="tussle-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

DATABASES["default"]["NAME"] = f"{_folder}/unused.sqlite3"
DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/tests.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
