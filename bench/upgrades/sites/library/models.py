from django.db import models


class Named(models.Model):
    name = models.CharField(max_length=80)

    class Meta:
        abstract = True
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name


class Author(Named):
    email = models.EmailField(blank=True)
    born = models.DateField(null=True, blank=True)


class Publisher(Named):
    pass


class Topic(Named):
    pass


class Book(models.Model):
    title = models.CharField(max_length=80)
    author = models.ForeignKey(Author, models.CASCADE)
    publisher = models.ForeignKey(Publisher, models.SET_NULL, null=True, blank=True)
    binding = models.CharField(max_length=9, choices=[("paper", "Paperback"), ("hard", "Hardback")], default="paper")
    copies = models.IntegerField(default=1)
    in_print = models.BooleanField(default=True)
    topics = models.ManyToManyField(Topic, blank=True)
    notes = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.title


class Chapter(models.Model):
    book = models.ForeignKey(Book, models.CASCADE)
    heading = models.CharField(max_length=80)
    pages = models.IntegerField()

    def __str__(self) -> str:
        return self.heading


class Loan(models.Model):
    reader = models.CharField(max_length=80)
    book = models.ForeignKey(Book, models.CASCADE)
    due = models.DateTimeField()
    renewals = models.IntegerField(default=0)
    returned = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.reader
