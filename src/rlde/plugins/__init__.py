"""Users' own code: loading it afresh for each run, and seeing what it reads."""
