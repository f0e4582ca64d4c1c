"""Measures wtex beside its baselines and prints the tables. docs/performance.md has the method."""

import argparse
import json
import signal
import sys
from pathlib import Path

import results as model
from backends import BACKENDS, HANDICAPPED, OURS, use_bundled_libraries
from docs import rewrite
from suites import ALL, SUITES, Session
from tables import report
from trials import try_profiles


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
        return {**results, **{key: results[key] for key in ("backends", "targets", "suites")}}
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
        how = {"action": "append_const", "const": suite, "dest": "suites"}
        group.add_argument(f"--{suite}", help=SUITES[suite].about, **how)

    group.add_argument("--all", action="store_true", help="every figure of the docs, in one run")
    group.add_argument("--profile", action="store_true", help="find the settings that win here")

    add = parser.add_argument_group("measuring").add_argument
    add("--backends", type=backend_list, help=",".join(BACKENDS))
    add("--rounds", type=at_least(1, int), help="runs of each point")
    add("--cap", type=at_least(0, float), metavar="MS", help="time for the samples of one run")
    add("--budget", type=at_least(1, float), metavar="SECONDS", help="start no point after this")
    add("--tuning", action="append", default=[], metavar="FIELD=VALUE", help="of wtex_tuning")
    add("--setting", action="append", default=[], metavar="NAME=NUMBER", help="of the profile")
    add("--seed", type=at_least(0, int), default=1, help="of the random shapes of --width")
    add("--programs", default=Path(sys.argv[0]).parent, help="the executables' folder")

    add = parser.add_argument_group("output").add_argument
    add("--list", action="store_true", help="name the points, and measure nothing")
    add("--tsv", action="store_true", help="only name<TAB>microseconds, of one backend")
    add("--stats", action="store_true", help="add wtex_stats for each point")
    add("--save", type=writable, metavar="JSON", help="keep the results there as they come")

    add = parser.add_argument_group("from saved results").add_argument
    add("--report", nargs="+", type=saved, metavar="JSON", help="print the tables again")
    add("--docs", nargs=2, type=saved, metavar=("GPU", "CPU"), help="rewrite the docs' figures")

    options = parser.parse_intermixed_args()
    chosen = ALL if options.all else options.suites or model.NAMED
    options.suites = [suite for suite in SUITES if suite in chosen]
    usual = [name for name in BACKENDS if options.all or name not in HANDICAPPED]
    options.backends = options.backends or (["wtex"] if options.tsv else usual)
    return options


def interrupt(*_):
    # `timeout` sends its signal twice, and the second must not stop the report.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    raise KeyboardInterrupt


def measure(options):
    session = Session(options)
    try:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, interrupt)
        session.open()
        if options.list:
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
            print(*(point for suite in options.suites for point in session.points(suite)), sep="\n")
            sys.exit()
        if options.all:
            session.run_all()
        else:
            for suite in options.suites:
                session.run(suite)
    except KeyboardInterrupt:
        session.results["interrupted"] = True
    finally:
        session.save()
        session.stop()
    return session.results


def print_tsv(results, backend):
    for point in model.points(results):
        if point.figure(backend):
            print(f"{point.name}\t{point.figure(backend):.3f}")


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
    use_bundled_libraries(options.programs)
    if options.profile:
        return try_profiles(options)
    results = None if options.report or options.docs else measure(options)

    # With the executables gone, a closed pipe can only be the reader of this output.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if options.docs:
        print(rewrite(Path(__file__).parents[2] / "docs", *options.docs))
        return None
    if options.report:
        print("\n\n".join(report(run, options.stats) for run in options.report))
        return None
    if options.tsv:
        print_tsv(results, options.backends[0])
    else:
        print(report(results, with_stats=options.stats))
    return "\n".join(problems(results)) or None


sys.exit(main())
