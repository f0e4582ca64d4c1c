"""Measures wtex beside its baselines and prints the tables. docs/performance.md has the method."""

import argparse
import json
import signal
import sys
from pathlib import Path

import results as model
from backends import BACKENDS, OURS, use_bundled_loader
from chart import chart
from suites import SUITES, Session
from tables import report


def backend_list(text):
    names = text.split(",")
    for name in names:
        if name not in BACKENDS:
            raise argparse.ArgumentTypeError(f"'{name}' is not one of {', '.join(BACKENDS)}")
    return names


def at_least(least, kind):
    def number(text):
        if not least <= kind(text) < 1e9:
            raise argparse.ArgumentTypeError(f"{text} is not from {least} to a billion")
        return kind(text)

    return number


def saved(path):
    try:
        results = json.loads(Path(path).read_text())
        return {**results, **{key: results[key] for key in ("backends", "tuning", "suites")}}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise argparse.ArgumentTypeError(f"{path} holds no saved results: {error}")


def writable(path):
    argparse.FileType("w")(path).close()
    return path


def parse():
    parser = argparse.ArgumentParser(prog="bench", description=__doc__, allow_abbrev=False)
    parser.add_argument("names", nargs="*", metavar="name", help="part of a name, or a glob")
    group = parser.add_argument_group("suites (default: --main --everyday --sources)")
    for suite in SUITES:
        group.add_argument(f"--{suite}", action="append_const", const=suite, dest="suites")

    add = parser.add_argument_group("measuring").add_argument
    add("--backends", type=backend_list, default=list(BACKENDS), help=",".join(BACKENDS))
    add("--rounds", type=at_least(1, int), help="runs of each point")
    add("--cap", type=at_least(0, float), metavar="MS", help="time for the samples of one run")
    add("--budget", type=at_least(1, float), metavar="SECONDS", help="start no point after this")
    add("--tuning", action="append", default=[], metavar="FIELD=VALUE", help="of wtex_tuning")
    add("--programs", default=Path(sys.argv[0]).parent, help="the executables' folder")

    add = parser.add_argument_group("output").add_argument
    add("--list", action="store_true", help="name the points, and measure nothing")
    add("--tsv", action="store_true", help="only wtex's name<TAB>median microseconds")
    add("--stats", action="store_true", help="add wtex_stats for each point")
    add("--save", type=writable, metavar="JSON", help="keep the results there as they come")

    add = parser.add_argument_group("from saved results").add_argument
    add("--report", nargs="+", type=saved, metavar="JSON", help="print the tables again")
    add("--markdown", nargs="+", type=saved, metavar="JSON", help="print them for the docs")
    add("--chart", nargs="+", type=saved, metavar="JSON", help="print an SVG with a panel for each")

    options = parser.parse_intermixed_args()
    # The sweep goes last, and so takes what is left of a budget.
    suites = dict.fromkeys(options.suites or ["main", "everyday", "sources"])
    options.suites = sorted(suites, key=lambda suite: suite == "sweep")
    if options.tsv:
        options.backends = ["wtex"]
    return options


def interrupt(*_):
    # `timeout` sends its signal twice, and the second must not stop the report.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    raise KeyboardInterrupt


def measure(options):
    use_bundled_loader(options.programs)
    session = Session(options)
    try:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, interrupt)
        session.open()
        if options.list:
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
            print(*(point for suite in options.suites for point in session.points(suite)), sep="\n")
            sys.exit()
        for suite in options.suites:
            session.run(suite)
    except KeyboardInterrupt:
        session.results["interrupted"] = True
    finally:
        session.save()
        session.stop()
    return session.results


def print_tsv(results):
    for points in results["suites"].values():
        for point, cells in points.items():
            if model.figure(cells, "wtex"):
                print(f"{point}\t{model.figure(cells, 'wtex'):.3f}")


def problems(results):
    """What makes a run fail. A missed target does not, and nor does a peer."""
    for name, hello in results["backends"].items():
        if name in OURS and "error" in hello:
            yield f"{name} cannot run: {hello['error']}"
    for point, backend, why in model.errors(results):
        if backend in OURS:
            yield f"{point} failed on {backend}: {why}"
    if not any(results["suites"].values()):
        yield "No point was measured."
    if results.get("interrupted"):
        yield "The run did not finish."


def main():
    options = parse()
    runs = options.chart or options.report or options.markdown
    results = None if runs else measure(options)

    # With the executables gone, a closed pipe can only be the reader of this output.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if options.chart:
        print(chart(runs), end="")
        return None
    if runs:
        print("\n\n".join(report(run, bool(options.markdown), options.stats) for run in runs))
        return None
    if options.tsv:
        print_tsv(results)
    else:
        print(report(results, with_stats=options.stats))
    return "\n".join(problems(results)) or None


sys.exit(main())
