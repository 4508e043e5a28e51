"""Long solves: a proof as sub-questions, which can be journalled, shared out and shown."""
