from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("web", "0003_fill_people_and_reports")]

    operations = [
        migrations.RemoveField("work", "author_id"),
        migrations.RemoveField("work", "check_key"),
        migrations.RemoveField("work", "date"),
        migrations.DeleteModel("Decision"),
    ]
