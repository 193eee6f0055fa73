"""Work on recorded traffic and on single questions: record, calibrate, evaluate, explain."""
