"""Lets any model that has a shell drive Surefoot or a peer, and counts what that costs."""
