"""Numbers and tables as text."""

from dataclasses import dataclass, field


@dataclass
class Table:
    title: str
    header: list
    rows: list = field(default_factory=list)

    def plain(self):
        rows = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*rows)]
        lines = [
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
            for row in rows
        ]
        return "\n".join([self.title, *lines])

    def markdown(self):
        rule = ["---"] + ["--:"] * (len(self.header) - 1)
        return "\n".join("| " + " | ".join(row) + " |" for row in [self.header, rule, *self.rows])


def number(value):
    """About three significant digits."""
    if value is None:
        return "-"
    digits = sum(abs(value) < limit for limit in (99.95, 9.995, 0.9995))
    return f"{value:,.{digits if value else 0}f}"


def times(value):
    return "-" if value is None else f"{value:.{2 if value < 9.995 else 1}f}x"


def longer(gain):
    """A gain below 1, as the share by which the time grew."""
    return "-" if gain is None else f"{1 / gain - 1:+.1%}"
