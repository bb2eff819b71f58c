"""`python -m tutor` is the `text-tutor` command."""

from tutor.cli import main

raise SystemExit(main())
