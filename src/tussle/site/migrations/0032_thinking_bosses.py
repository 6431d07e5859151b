from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tussle", "0031_practice"),
    ]

    operations = [
        migrations.AddField(
            model_name="seat",
            name="thinking_since",
            field=models.DateTimeField(null=True),
        ),
        migrations.AlterField(
            model_name="beast",
            name="run_by",
            field=models.TextField(
                choices=[
                    ("staff", "Staff"),
                    ("answers", "Staff, with automatic defending"),
                    ("tactic", "Their tactic, for whole turns"),
                    ("easy", "The computer: easy"),
                    ("fair", "The computer: fair"),
                    ("best", "The computer: best"),
                ]
            ),
        ),
        migrations.AlterField(
            model_name="seat",
            name="run_by",
            field=models.TextField(
                choices=[
                    ("player", "Their player"),
                    ("staff", "Staff"),
                    ("answers", "Staff, with automatic defending"),
                    ("tactic", "Their tactic, for whole turns"),
                    ("easy", "The computer: easy"),
                    ("fair", "The computer: fair"),
                    ("best", "The computer: best"),
                ],
                default="player",
            ),
        ),
    ]
