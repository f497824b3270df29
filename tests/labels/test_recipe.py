import re

from tests.demo.corpus import ROOT
from tests.labels.settled import lines, settle, write
from tests.samples import invoice_values


def _tiny_layoutlm(folder, words):
    from transformers import BertTokenizer, LayoutLMConfig, LayoutLMModel

    pieces = sorted({piece for word in words for piece in re.findall(r"\w+|\W", word.lower())})
    vocabulary = {piece: at for at, piece in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *pieces])}
    BertTokenizer(vocab=vocabulary, model_max_length=32).save_pretrained(folder)
    size = {"hidden_size": 384, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    LayoutLMModel(LayoutLMConfig(vocab_size=len(vocabulary), **size)).save_pretrained(folder)


def test_the_lines_in_the_docs_train_a_stock_model(read_project, datasets, tmp_path, monkeypatch):
    import torch
    from transformers import AutoModelForTokenClassification

    for n in range(6):
        values = invoice_values(n)
        settle(read_project, n + 1, n < 5, supplier=values["supplier"], total=values["total"])
    write(read_project, tmp_path / "labels")
    pages = lines(tmp_path / "labels" / "pages.jsonl")
    torch.manual_seed(0)
    # A folder of the model's name is taken before the hub's.
    _tiny_layoutlm(tmp_path / "microsoft" / "layoutlm-base-uncased", [word for page in pages for word in page["words"]])
    monkeypatch.chdir(tmp_path)
    [recipe] = re.findall(r"```python(.*?)```", (ROOT / "docs" / "labels.md").read_text(encoding="utf-8"), re.DOTALL)
    exec(recipe, names := {})

    model, page = AutoModelForTokenClassification.from_pretrained("trained"), pages[0]
    assert list(model.config.id2label.values()) == ["B-supplier", "B-total", "I-supplier", "O"]
    [window] = names["tokenizer"](page["words"], is_split_into_words=True, truncation=True).encodings[:1]
    boxes = [[0, 0, 0, 0] if word is None else page["boxes"][word] for word in window.word_ids]
    [guesses] = model(input_ids=torch.tensor([window.ids]), bbox=torch.tensor([boxes])).logits.argmax(-1).tolist()
    tags = {word: model.config.id2label[guess] for word, guess in zip(window.word_ids, guesses, strict=True)}
    assert [tags[word] for word in range(6)] == ["B-supplier", "I-supplier", "I-supplier", "O", "O", "O"]
