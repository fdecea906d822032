"""Runs postagger from a checkout: `python cli.py tag -t 你好`."""

from postagger.commands import main

if __name__ == "__main__":
    raise SystemExit(main())
