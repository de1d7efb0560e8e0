import shutil
import subprocess
import sys
import zipfile

from tests.support import ROOT


def test_the_wheel_holds_every_source_file_under_gadcore(tmp_path):
    source, folders = tmp_path / "source", {"gadcore": "gadcore", "app": "gadcore/app", "assets": "gadcore/assets"}
    for folder in folders:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__", "*.png", "*.gif"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    expected = {
        f"{place}/{file.relative_to(source / folder).as_posix()}"
        for folder, place in folders.items()
        for file in (source / folder).rglob("*")
        if file.is_file()
    }
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation"], cwd=source, check=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info" not in name} == expected
        wheel.extractall(tmp_path / "site")
    program = "import gadcore.app.navigation as module; print(module.__file__)"
    location = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path / "site", text=True)
    assert location.strip() == str(tmp_path / "site" / "gadcore" / "app" / "navigation.py")
