"""The wheel check, with the real resolver and a folder of packages in place of a registry."""

import io
import tarfile
import zipfile

import pytest

from bench.wheels import Target, obstacle

INTEL_MAC, APPLE_MAC, WINDOWS = (Target(name, "3.12") for name in ("macOS Intel", "macOS Apple silicon", "Windows ARM"))


def release(folder, version, *platforms):
    """Publish `native`: its source, and a wheel for each platform."""
    name, metadata = f"native-{version}", f"Metadata-Version: 2.2\nName: native\nVersion: {version}\n".encode()
    with tarfile.open(folder / f"{name}.tar.gz", "w:gz") as source:
        member = tarfile.TarInfo(f"{name}/PKG-INFO")
        member.size = len(metadata)
        source.addfile(member, io.BytesIO(metadata))
    for platform in platforms:
        with zipfile.ZipFile(folder / f"{name}-py3-none-{platform}.whl", "w") as wheel:
            wheel.writestr(f"{name}.dist-info/METADATA", metadata)


@pytest.fixture
def blocked(tmp_path, monkeypatch):
    """Gives the targets on which a project with these dependencies would need a compiler."""
    (tmp_path / "uv.toml").write_text(f"no-cache = true\n[pip]\nno-index = true\nfind-links = ['{tmp_path}']\n")
    monkeypatch.setenv("UV_CONFIG_FILE", str(tmp_path / "uv.toml"))
    release(tmp_path, "1", "macosx_11_0_x86_64", "macosx_11_0_arm64")
    release(tmp_path, "2", "macosx_14_0_arm64", "win_arm64")

    def blocked(*dependencies):
        project = f"[project]\nname = 'app'\nversion = '1'\ndependencies = {list(dependencies)}\n"
        (tmp_path / "pyproject.toml").write_text(project)
        return [target for target in (INTEL_MAC, APPLE_MAC, WINDOWS) if obstacle(tmp_path, target)]

    return blocked


@pytest.mark.slow
def test_an_older_wheel_does_not_count_when_pip_would_take_newer_source(blocked):
    assert blocked("native") == [INTEL_MAC, APPLE_MAC]


@pytest.mark.slow
def test_markers_are_judged_for_the_target(blocked):
    assert blocked("native", "native<2; sys_platform == 'darwin' and platform_machine == 'x86_64'") == [APPLE_MAC]
    assert blocked("native", "native<2; sys_platform == 'darwin'") == []
