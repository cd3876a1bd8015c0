"""A result that holds whatever a test gives it."""

from dataclasses import dataclass, field

from websample.analyses.result import Result

AWKWARD = [
    "<script>document.title='ran'</script>",
    '"><img src=x onerror=alert(1)>',
    "[bold red]markup[/] :smile:",
    "\x1b[2J\x9b31m\x07escape",
    "=SUM(A1:A9)",
    "$\\broken{maths$ and $more$",
    "_hidden\uffff",
    "日本語 العربية",
    "x" * 400,
]


@dataclass(frozen=True, kw_only=True)
class Given(Result):
    text: str = "An answer."
    own_tables: list = field(default_factory=list)
    own_charts: list = field(default_factory=list)

    def summary(self):
        return self.text

    def tables(self):
        return self.own_tables

    def charts(self):
        return self.own_charts
