"""OpenAI's JSON and server-sent events, as plain data. Nothing here uses the SDK or does I/O."""
