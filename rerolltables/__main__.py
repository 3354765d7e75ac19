"""`python -m rerolltables`."""

from rerolltables.cli import main

if __name__ == "__main__":
    main()
