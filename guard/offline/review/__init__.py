"""`guard review`: reading and labelling records in a browser."""
