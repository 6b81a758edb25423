"""Frameworks as plugins: their contract, what they see of code, and the one evaluator and wrapper rule behind that.

A language turns code into `terms` and declarations into `Symbol`s. `evaluation` works terms out into `values`, only as
far as a framework asks. `hosting` calls the frameworks, and completes at each caller what a wrapper left open.
"""
