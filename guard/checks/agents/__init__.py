"""The checks on an agent's step: where its values come from, which tool it takes, and what it says it has done."""
