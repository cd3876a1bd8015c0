"""The words of a page that say what it is about."""

from selectolax.lexbor import LexborHTMLParser

_NOT_CONTENT = ["script", "style", "noscript", "template", "svg", "nav", "footer", "aside"]


def main_text(tree: LexborHTMLParser) -> str:
    """The body's text without code, menus and footers. Prunes `tree`."""
    tree.strip_tags(_NOT_CONTENT, recursive=True)
    return tree.body.text(separator=" ") if tree.body else ""
