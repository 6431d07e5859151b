from django.apps import AppConfig


class TussleConfig(AppConfig):
    name = "tussle.site"
    label = "tussle"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        """Registers the handlers of jobs."""
        import tussle.site.balance.services.handlers
        import tussle.site.bosses.services.thinking
        import tussle.site.odds.services.handlers
        import tussle.site.practice.services.thinking  # noqa: F401
        from tussle.site.channels import delivery

        delivery.register()
