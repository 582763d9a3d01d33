"""How many of a work's passages are possibly related to a source."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("web", "0008_platforms_and_students"),)

    operations = (migrations.AddField("work", "possibly_related", models.PositiveIntegerField(default=0)),)
