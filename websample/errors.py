"""The error that is shown to a user as one line."""


class UserError(Exception):
    """A mistake that the user can cure. The message names the cause and the cure."""
