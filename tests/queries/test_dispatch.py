"""Dispatch is narrowed by what a call is made on. These go through the C# binder, which says most about receivers."""

import pytest

from edgehop import Queries, Repository
from hand_graph import refs

SOURCE = """
public class Entity { } public class User : Entity { } public class Admin : User { } public class Tag { }
public interface IRepo<T> { void Delete(T x); }
public interface IUsers : IRepo<User> { } public interface ITags : IRepo<Tag> { }
public abstract class Repo<T> : IRepo<T>
{
    public virtual void Delete(T x) => Prepare();
    public void Clear() => Prepare();
    void Prepare() => OnDelete();
    protected virtual void OnDelete() { }
}
public class Users : Repo<User>, IUsers { protected override void OnDelete() { } }
public class Tags : Repo<Tag>, ITags { protected override void OnDelete() { } }
public class Admins : Repo<Admin> { public override void Delete(Admin x) { } }
public class Desk(IUsers users, ITags tags, IRepo<Admin> admins, Tags plain)
{
    public void DropUser() => users.Delete(null);
    public void DropTag() => tags.Delete(null);
    public void DropAdmin() => admins.Delete(null);
    public void ClearTags() => plain.Clear();
    public void Both()
    {
        tags.Delete(null);
        admins.Delete(null);
    }
}
public interface IHandler<in T> { void Handle(T x); }
public class Two : IHandler<Tag>, IHandler<Entity>
{
    public void Handle(Tag x) { }
    public void Handle(Entity x) { }
}
public class Audit<T> : IHandler<T> where T : Entity { public void Handle(T x) { } }
public class OnlyAdmins : IHandler<Admin> { public void Handle(Admin x) { } }
public class Bus
{
    public void ForUser(IHandler<User> h) => h.Handle(null);
    public void ForTag(IHandler<Tag> h) => h.Handle(null);
}
public interface ISource<out T> { T Next(); }
public class AdminSource : ISource<Admin> { public Admin Next() => null; }
public class Reader
{
    public void Wide(ISource<Entity> s) => s.Next();
    public void Other(ISource<Tag> s) => s.Next();
}
public abstract class Service<T>(IRepo<T> repo) { public void Remove(T x) => repo.Delete(x); }
public class TagService(IRepo<Tag> r) : Service<Tag>(r) { }
public class AdminService(IRepo<Admin> r) : Service<Admin>(r) { }
public class Api(TagService tags, AdminService admins)
{
    public void Untag() => tags.Remove(null);
    public void Demote() => admins.Remove(null);
}
public class View { public virtual void Draw() { } public void Show(View child) => child.Draw(); }
public class Panel : View { public override void Draw() => base.Draw(); }
public class Label : View { public override void Draw() { } }
public class Window(Panel panel, Label label) { public void Open() => panel.Show(label); }
"""


@pytest.fixture(scope="module")
def queries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dispatch")
    (folder / "A.cs").write_text(SOURCE, encoding="utf-8")
    with Repository(folder) as repo:
        repo.index(jobs=1)
        yield Queries(repo, refresh=False)


@pytest.mark.parametrize(
    ("symbol", "callers"),
    [
        ("Admins.Delete", "Desk.DropAdmin Desk.Both Service.Remove"),
        ("Repo.Delete", "Desk.DropUser Desk.DropTag Desk.Both Service.Remove"),  # an override hides it from admins
        ("IUsers.Delete", "Desk.DropUser Service.Remove"),
        ("Tags.Delete", "Desk.DropTag Desk.Both Service.Remove"),
        ("Users.Clear", ""),
        ("Two.Handle(Tag)", "Bus.ForTag"),
        ("Two.Handle(Entity)", "Bus.ForUser"),
        ("Audit.Handle", "Bus.ForUser"),
        ("OnlyAdmins.Handle", ""),
        ("AdminSource.Next", "Reader.Wide"),
        ("Label.Draw", "View.Show"),
    ],
)
def test_a_caller_is_one_whose_receiver_could_run_the_member(queries, symbol, callers):
    answer = queries.get_callers(symbol)
    assert answer.symbol is not None
    assert sorted(refs(answer.callers)) == sorted(callers.split())


def test_only_the_sites_that_make_the_hop_are_shown(queries):
    lines = {hit.ref: hit.site.lines for hit in queries.get_callers("Admins.Delete").callers}
    assert [SOURCE.split("\n")[line - 1].strip() for line in lines["Desk.Both"]] == ["admins.Delete(null);"]


@pytest.mark.parametrize(
    ("source", "target", "runs"),
    [
        ("Desk.DropUser", "Users.OnDelete", True),
        ("Desk.DropTag", "Users.OnDelete", False),
        ("Desk.ClearTags", "Tags.OnDelete", True),
        ("Desk.ClearTags", "Users.OnDelete", False),
        ("Desk.ClearTags", "Repo.OnDelete", False),
        ("Desk.DropAdmin", "Repo.Delete", False),
        ("Desk.DropTag", "IUsers.Delete", False),
        ("Api.Demote", "Admins.Delete", True),
        ("Api.Untag", "Admins.Delete", False),
        ("Api.Untag", "Tags.OnDelete", True),
        ("Api.Untag", "Users.OnDelete", False),
        ("Window.Open", "Label.Draw", True),  # the child is another object
        ("Panel.Draw", "Label.Draw", False),
    ],
)
def test_a_path_keeps_to_one_object_in_both_directions(queries, source, target, runs):
    assert queries.get_path(source, target, edge_type="CALLS").found == runs
    if target != "Repo.OnDelete":  # the call that names it is its caller, whatever then runs
        assert (source in refs(queries.get_callers(target, depth=6).callers)) == runs


def test_a_path_from_a_type_goes_by_its_members_calls(queries):
    path = queries.get_path("Window", "Label.Draw")
    assert (refs(path.nodes), path.structural) == (["Window", "Window.Open", "View.Show", "Label.Draw"], False)
    assert refs(queries.get_path("Window", "View").nodes) == ["Window", "Window.Open", "View.Show"]
    assert queries.get_path("Admin", "Entity").structural
