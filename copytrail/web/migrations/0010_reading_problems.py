"""What could not be read of a work, for its student."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("web", "0009_possibly_related"),)

    operations = (migrations.AddField("work", "reading_problems", models.JSONField(default=list)),)
