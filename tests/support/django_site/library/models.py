from django.db import models


class Named(models.Model):
    name = models.CharField(max_length=100, unique=True)

    class Meta:
        abstract = True
        ordering = ("name",)

    def __str__(self):
        return self.name


class Author(Named):
    born = models.DateField(null=True, blank=True)


class Publisher(Named):
    pass


class Genre(Named):
    pass


class Book(models.Model):
    class Status(models.TextChoices):
        AVAILABLE = "available"
        ON_LOAN = "on_loan"
        WITHDRAWN = "withdrawn"

    title = models.CharField(max_length=200)
    author = models.ForeignKey(Author, on_delete=models.CASCADE)
    publisher = models.ForeignKey(Publisher, null=True, blank=True, on_delete=models.SET_NULL)
    genres = models.ManyToManyField(Genre, blank=True)
    status = models.CharField(max_length=20, choices=Status, default=Status.AVAILABLE)
    copies = models.PositiveIntegerField(default=1)
    published = models.DateField(null=True, blank=True)
    due = models.DateTimeField(null=True, blank=True)
    signed = models.BooleanField(default=False)

    class Meta:
        ordering = ("title",)

    def __str__(self):
        return self.title
