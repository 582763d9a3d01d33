"""How many of a work's pictures other works have too."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("web", "0006_workers"),)

    operations = (migrations.AddField("work", "pictures", models.PositiveIntegerField(default=0)),)
