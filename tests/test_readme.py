import re
import shutil
from pathlib import Path

README = Path(__file__).parent.parent / "README.md"


def test_the_python_example_runs(tmp_path, monkeypatch, capsys, sample_file, tiny_model):
    [example] = re.findall(r"```python\n(.*?)```", README.read_text(encoding="utf-8"), re.DOTALL)
    shutil.copy(sample_file, tmp_path / "reviews.csv")
    monkeypatch.chdir(tmp_path)
    exec(example.replace('"restaurants"', repr(str(tiny_model))), {})
    assert "opinions" in capsys.readouterr().out
