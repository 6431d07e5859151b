import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tussle", "0030_who_runs_them"),
    ]

    operations = [
        migrations.CreateModel(
            name="Practice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("start", models.JSONField()),
                ("level", models.TextField()),
                ("bonuses", models.BooleanField()),
                ("seed", models.TextField()),
                ("actions", models.JSONField(default=list)),
                ("forfeited", models.BooleanField(default=False)),
                ("rated", models.JSONField(default=list)),
                ("reviewed", models.BooleanField(default=False)),
                ("version", models.IntegerField(default=0)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "account",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "community",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tussle.community"
                    ),
                ),
                (
                    "rules",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tussle.rules"),
                ),
            ],
        ),
    ]
