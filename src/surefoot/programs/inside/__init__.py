"""Code that runs inside the sandbox, where Monty differs from Python. `prelude.py` reads it as text.

It keeps to the Python that Monty has. Its files share one namespace, and no parameter has the name of a builtin.
"""
