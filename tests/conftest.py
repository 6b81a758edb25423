import os

import pytest

SETTINGS = ("EDGEHOP_BRANCH", "EDGEHOP_REPO", "EDGEHOP_BACKEND", "EDGEHOP_SQLITE_PATH", "EDGEHOP_JS_INTEROP")


@pytest.fixture(autouse=True, scope="session")
def apart_from_the_user(tmp_path_factory):
    """No test sees the user's graphs, settings or git configuration."""
    with pytest.MonkeyPatch.context() as patch:
        for name in (*SETTINGS, "EDGEHOP_PACKAGES", "CLAUDE_PROJECT_DIR"):
            patch.delenv(name, raising=False)
        patch.setenv("EDGEHOP_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("EDGEHOP_SEMANTIC", "off")
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "Test")
            patch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")
        yield
