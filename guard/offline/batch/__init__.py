"""`guard score --out`: a run over many files of records that can be killed and resumed."""
