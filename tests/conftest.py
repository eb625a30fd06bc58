import os

# No test may fill the user's cache, or pass by what another test left there.
os.environ["ATTRLINT_NO_CACHE"] = "1"
# Importing readline exports this to pytest's workers, and a table is fitted to it.
os.environ.pop("COLUMNS", None)
