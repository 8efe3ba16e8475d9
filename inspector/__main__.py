"""`python -m inspector`, and the `token-inspector` command."""

import multiprocessing


def main() -> None:
    multiprocessing.freeze_support()
    from inspector.cli import run  # not at the top: every worker process imports this module

    run()


if __name__ == "__main__":
    main()
