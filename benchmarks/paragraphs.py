"""The time to judge a paragraph against five samples, beside UQLM's long-text scorer."""

from benchmarks import biographies, peer
from benchmarks.cost import timed, warm
from benchmarks.recordings import data_parser, table
from guard.language.sentences import sentences


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--rows", type=int, default=10)
    arguments, guard = parser.parse_args(), warm()
    rows = [
        row
        | {"samples": row["samples"][: biographies.SAMPLES], "sentences": [s.text for s in sentences(row["answer"])]}
        for row in biographies.rows_of(arguments.data, held=True)[: arguments.rows]
    ]
    theirs = peer.run([{"sentences": ["It is."], "samples": ["It is."]}, *rows], "--paragraphs")
    next(theirs)  # The first pays for its start.
    results = [(*timed(guard, row), own["seconds"]) for row, own in zip(rows, theirs, strict=True)]
    seconds, pairs, peers = map(sum, zip(*results, strict=True))
    print(table(["Paragraphs", "Our pairs, each", "Times faster"], [[len(rows), pairs / len(rows), peers / seconds]]))


if __name__ == "__main__":
    main()
