"""The functions that a program may call, which saved programs rely on."""

from surefoot.programs.functions import SIGNATURES
from tests.compatibility.surface.values import parameters


async def facts(_):
    for name, signature in SIGNATURES.items():
        yield name, "is a function"
        for fact in parameters(signature):
            yield name, fact
