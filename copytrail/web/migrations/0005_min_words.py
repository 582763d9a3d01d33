"""The shortest match that counts, for an assignment or for one work."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("web", "0004_without_pages"),)

    operations = (
        migrations.AddField("assignment", "min_words", models.PositiveIntegerField(default=0)),
        migrations.AddField("work", "min_words", models.PositiveIntegerField(null=True)),
    )
