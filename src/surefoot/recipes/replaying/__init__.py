"""Doing a recipe's steps again."""
