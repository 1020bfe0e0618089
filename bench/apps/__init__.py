"""Real applications on loopback, with errands that are judged from their data. See docs/real-applications.md."""
