"""The verifier: a chat model that reads the claims which the cheaper checks leave open."""
