class Replying:
    """An assessment that gives every answer one reply, and notes what it is told."""

    def __init__(self, reply, holds=True):
        self.reply, self.holds, self.told = reply, holds, []

    def first_token(self):
        self.told.append("first token")

    def flow(self):
        return None

    def finish(self, answer, response_id):
        self.told.append(f"finish {answer.text}")
        if isinstance(self.reply, Exception):
            raise self.reply
        return self.reply

    def close(self, error=None):
        if "closed" not in self.told:
            self.told.append("closed")
