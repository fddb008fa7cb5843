"""What `pukeko run` does for each family of scheme, in a module named after the family.

Each has `FLAGS`, its general flags, and `run(scheme, flags)`, which yields the text to print.
One that runs a request also has `read_request(scheme, flags)`, and `tokens(request, files)`,
which spells the flags that it reads back.
"""
