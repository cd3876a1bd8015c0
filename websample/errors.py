"""The error that is shown to a user as one line."""


class UserError(Exception):
    """A mistake that the user can cure. The message names the cause and the cure."""


def describe(error: UserError | OSError) -> str:
    if isinstance(error, OSError):
        where = f"{error.filename}: " if error.filename else ""
        return f"websample: {where}{error.strerror or error}"
    return f"websample: {error}"
