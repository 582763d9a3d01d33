import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import copytrail.web.models


class Migration(migrations.Migration):
    dependencies = [
        ("web", "0001_initial"),
    ]

    operations = [
        migrations.RenameModel("Submission", "IdempotencyKey"),
        migrations.RenameField("file", "is_checked", "is_indexed"),
        migrations.CreateModel(
            name="Course",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.CharField(max_length=200)),
            ],
        ),
        migrations.CreateModel(
            name="Excerpt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source", models.CharField(db_index=True, max_length=12)),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Person",
            fields=[
                (
                    "key",
                    models.CharField(
                        default=copytrail.web.models.new_key, max_length=32, primary_key=True, serialize=False
                    ),
                ),
                ("given_id", models.TextField(db_index=True)),
                ("platform_id", models.TextField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                (
                    "work",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to="web.work"
                    ),
                ),
                ("key", models.CharField(max_length=32)),
                ("judgement", models.BinaryField()),
                ("review", models.JSONField()),
            ],
        ),
        migrations.AlterModelManagers(
            name="examiner",
            managers=[
                ("objects", copytrail.web.models.Examiners()),
            ],
        ),
        migrations.AddField(
            model_name="file",
            name="moment",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="overlap",
            name="other_since",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="overlap",
            name="work_since",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="work",
            name="checked_version",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="work",
            name="first_moment",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="work",
            name="moment",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="work",
            name="versions_made",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="work",
            name="author",
            field=models.TextField(),
        ),
        migrations.AddField(
            model_name="assignment",
            name="course",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="assignments", to="web.course"
            ),
        ),
        migrations.CreateModel(
            name="LapsedDecision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("decision", models.JSONField()),
                (
                    "work",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="lapsed", to="web.work"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Authorship",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("spelling", models.TextField(db_index=True)),
                ("platform_spelling", models.TextField(db_index=True)),
                ("platform_number", models.TextField()),
                (
                    "work",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="authorships", to="web.work"
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="authorships", to="web.person"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("other", models.CharField(db_index=True, max_length=64)),
                ("is_same", models.BooleanField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="answers", to="web.person"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("other", models.CharField(max_length=64)),
                ("name", models.TextField()),
                ("url", models.TextField()),
                ("share", models.FloatField()),
                (
                    "excerpt",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="web.excerpt"),
                ),
                (
                    "person",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="web.person"),
                ),
            ],
        ),
        migrations.AddField(
            model_name="excerpt",
            name="report",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="excerpts", to="web.report"
            ),
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="uploads", to="web.assignment"
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("unchanged", models.ManyToManyField(related_name="+", to="web.work")),
            ],
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("change", models.CharField(max_length=10)),
                ("origin", models.TextField()),
                ("marks", models.JSONField(default=list)),
                ("is_confirmed", models.BooleanField(default=True)),
                ("borrowed_before", models.FloatField(null=True)),
                (
                    "earlier",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="web.work"
                    ),
                ),
                ("files", models.ManyToManyField(related_name="versions", to="web.file")),
                (
                    "upload",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="versions",
                        to="web.upload",
                    ),
                ),
                (
                    "work",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="versions", to="web.work"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(fields=("work", "number"), name="one_version_a_number"),
        ),
    ]
