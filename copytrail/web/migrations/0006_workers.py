"""The workers that are running, on any machine."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("web", "0005_min_words"),)

    operations = (
        migrations.CreateModel(
            "Worker",
            [
                ("key", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("host", models.TextField()),
                ("pid", models.PositiveBigIntegerField()),
                ("started", models.DateTimeField()),
                ("seen", models.DateTimeField()),
                ("jobs", models.PositiveIntegerField()),
                ("size", models.PositiveIntegerField()),
                ("engines", models.TextField()),
            ],
        ),
    )
