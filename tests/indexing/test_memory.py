import gc

from edgehop import Queries
from toy import Toy, write


class Cycle:
    def __init__(self):
        self.itself = self


def test_garbage_does_not_pile_up_over_edits_and_questions(repo, root, monkeypatch):
    """A real binder leaves cycles, which only the collector frees."""
    bind = Toy.bind
    monkeypatch.setattr(Toy, "bind", lambda *arguments: (Cycle(), bind(*arguments)))
    for number in range(70):
        write(root, {"app/a.toy": f"fn a: b unknown{number}\n"})
        assert Queries(repo).get_callers("b").total == 1
    assert sum(isinstance(each, Cycle) for each in gc.get_objects()) < 30
