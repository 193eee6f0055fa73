"""VOCAL: learning what one model means by its hedges."""
