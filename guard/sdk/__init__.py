"""What the clients of OpenAI's and Anthropic's SDKs share, which have one design."""
