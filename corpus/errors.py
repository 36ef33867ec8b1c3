class InputError(ValueError):
    """Something that the user can mend. The message says what, where and what to do, and is shown as it is."""
