from django.apps import AppConfig


class TussleConfig(AppConfig):
    name = "tussle.site"
    label = "tussle"
    default_auto_field = "django.db.models.BigAutoField"
