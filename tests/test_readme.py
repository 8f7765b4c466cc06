import re
import shutil
from pathlib import Path

from absq_core import load_model

README = Path(__file__).parent.parent / "README.md"


def test_the_python_example_runs(tmp_path, monkeypatch, capsys, sample_file, tiny_model):
    [example] = re.findall(r"```python\n(.*?)```", README.read_text(encoding="utf-8"), re.DOTALL)
    shutil.copy(sample_file, tmp_path / "reviews.csv")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("absq_core.analysis.pipeline.load_model", lambda _: load_model(tiny_model))
    exec(example, {})
    assert "%" in capsys.readouterr().out
