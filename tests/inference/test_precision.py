import absq_core as absq
from absq_core.export.contents import Contents


def test_a_saved_analysis_and_its_report_say_the_precision(tmp_path):
    corpus = absq.read(b"review\nThe pizza was delicious.\n", name="a.csv")
    model = absq.load_model("general", device="cpu", precision="fp32")
    absq.save(absq.analyze(corpus, model=model, themes=False), tmp_path / "a.absq")
    analysis = absq.load(tmp_path / "a.absq")
    assert analysis.source.precisions == ("fp32",)
    assert "in fp32 precision" in Contents(analysis).method
