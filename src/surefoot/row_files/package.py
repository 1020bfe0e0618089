"""The parts of an .xlsx file, found as leniently as calamine finds them."""

import io
import posixpath
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile


class Package:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._names = {_plain(name): name for name in archive.namelist()}
        links = self._xml("_rels/.rels")
        (book,) = (each.attrib["Target"] for each in links if each.get("Type", "").endswith("/officeDocument"))
        self._folder, self._book = posixpath.split(_plain(book))
        self._styles = posixpath.join(self._folder, "styles.xml")

    def book(self) -> Element:
        return self._xml(posixpath.join(self._folder, self._book))

    def styles(self) -> Element:
        return self._xml(self._styles) if self._styles in self._names else Element("styleSheet")

    def sheet(self, name: str) -> Element:
        sheet = {each.get("name"): each for each in self.book().iterfind("{*}sheets/*")}[name]
        link = {attribute.rpartition("}")[2]: value for attribute, value in sheet.items()}["id"]
        links = self._xml(posixpath.join(self._folder, "_rels", f"{self._book}.rels"))
        target = {each.get("Id"): each for each in links}[link].attrib["Target"]
        return self._xml(posixpath.join(self._folder, target.replace("\\", "/")))

    def without_styles(self) -> io.BytesIO:
        """Given styles, calamine makes dates and durations of numbers, and one that is too large fails the sheet."""
        copy = io.BytesIO()
        with ZipFile(copy, "w") as archive:
            for plain, name in self._names.items():
                if plain != self._styles and plain.endswith((".xml", ".rels")):
                    archive.writestr(name, self._archive.read(name))
        copy.seek(0)
        return copy

    def _xml(self, part: str) -> Element:
        return ElementTree.fromstring(self._archive.read(self._names[_plain(part)]))


def _plain(part: str) -> str:
    return posixpath.normpath(part.replace("\\", "/")).lstrip("/").lower()
