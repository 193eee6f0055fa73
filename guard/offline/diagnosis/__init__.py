"""Why a model is unsure: one experiment for each source of uncertainty."""
