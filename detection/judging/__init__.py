"""Decide what each match counts as (borrowed, quoted, own or excluded), and count the shares.

Begin with judge.py, which runs the steps in order. docs/architecture.md explains the terms that are used here.
"""
