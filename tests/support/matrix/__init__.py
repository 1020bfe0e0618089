"""The matrix: eleven kinds of widget in eight libraries, each given one step and judged by what the server receives.

`cells` has the steps and their values, `forms` serves each library's form, and `trial` takes the steps and judges them.
`blinding` takes the semantics out of a form.
"""
