import pytest
import torch

from fieldmark.extraction.neural import fitting
from fieldmark.extraction.neural.devices import Device, Room, Runner, available, batches, choose
from fieldmark.extraction.neural.fitting import CHECKPOINT, fit
from fieldmark.extraction.neural.kinds import ModelError

CPU = Device("cpu", "the processor", torch.float32)


class Doubling:
    """Learns to double a number, on a computer with room for `room` items at once."""

    epochs, batch_tokens, cpu_minutes = 30, 8, 10.0

    def __init__(self, room=8):
        torch.manual_seed(0)
        self.model, self.room, self.seen, self.saved = torch.nn.Linear(1, 1, bias=False), room, 0, False

    def groups(self):
        return [{"params": list(self.model.parameters()), "lr": 0.1}]

    def items(self, epoch):
        return [number / 16 for number in range(32)]

    def length(self, item):
        return 1

    def loss(self, batch, device):
        if len(batch) > self.room:
            torch.empty(1 << 60, dtype=torch.uint8)
        self.seen += len(batch)
        numbers = torch.tensor(batch)[:, None]
        return (self.model(numbers) - 2 * numbers).square().mean()

    def save(self, folder):
        self.saved = True

    @property
    def factor(self):
        return self.model.weight.item()


def test_progress_rises_to_the_end_and_says_the_time_left(tmp_path):
    said = []
    fit(task := Doubling(), CPU, tmp_path, said.append)
    assert task.saved and task.factor == pytest.approx(2, abs=0.05)
    assert [one.share for one in said] == sorted(one.share for one in said)
    assert (said[0].share, said[0].seconds_left, said[-1].share, said[-1].seconds_left) == (0, None, 1, 0)


def stopped_half_way(folder, monkeypatch):
    def stop(progress):
        if progress.share >= 0.5:
            raise KeyboardInterrupt

    monkeypatch.setattr(fitting, "CHECKPOINT_SECONDS", -1)
    with pytest.raises(KeyboardInterrupt):
        fit(task := Doubling(), CPU, folder, stop)
    return task


def test_training_goes_on_from_its_checkpoint(tmp_path, monkeypatch):
    first, second, factors = stopped_half_way(tmp_path, monkeypatch), Doubling(), []
    fit(second, CPU, tmp_path, lambda progress: factors.append(second.factor))
    assert not first.saved and factors[0] == first.factor
    assert first.seen + second.seen == 30 * 32
    assert not (tmp_path / CHECKPOINT).exists()


def test_a_damaged_checkpoint_means_starting_again(tmp_path, monkeypatch):
    stopped_half_way(tmp_path, monkeypatch)
    (tmp_path / CHECKPOINT).write_bytes((tmp_path / CHECKPOINT).read_bytes()[:-2])
    fit(task := Doubling(), CPU, tmp_path, lambda progress: None)
    assert task.seen == 30 * 32


def test_a_slow_computer_gets_a_shorter_training(tmp_path):
    task = Doubling()
    task.epochs, task.cpu_minutes = 10**9, 0.002
    fit(task, CPU, tmp_path, lambda progress: None)
    assert task.saved and task.seen


def test_with_little_memory_the_batch_shrinks_and_the_model_is_the_same(tmp_path):
    roomy, tight = Doubling(), Doubling(room=3)
    for task in (roomy, tight):
        fit(task, CPU, tmp_path, lambda progress: None)
    assert tight.seen == roomy.seen and tight.factor == pytest.approx(roomy.factor, abs=1e-4)


def test_memory_that_runs_out_while_the_optimiser_makes_its_moments_is_tried_again(tmp_path, monkeypatch):
    def once_too_little(*_, **__):
        monkeypatch.undo()
        raise torch.OutOfMemoryError

    monkeypatch.setattr(torch, "zeros_like", once_too_little)
    fit(task := Doubling(), CPU, tmp_path, lambda progress: None)
    assert task.seen == 30 * 32 + 8 and task.factor == pytest.approx(2, abs=0.05)


def test_a_card_that_is_listed_but_cannot_compute_is_passed_over(monkeypatch):
    def refuse(*_, **__):
        raise RuntimeError("no kernel image is available for execution on the device")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", refuse)
    assert list(available()) == ["cpu"]


def test_with_no_memory_at_all_it_says_so(tmp_path):
    with pytest.raises(ModelError, match="too little memory"):
        fit(Doubling(room=0), CPU, tmp_path, lambda progress: None)


def test_a_full_graphics_card_gets_smaller_batches_and_then_gives_way_to_the_processor():
    # A model without weights can be moved to a card that is not there.
    room, tried = Room(torch.nn.Identity(), Device("cuda", "a card", torch.bfloat16), 400), []

    def work():
        tried.append((room.device.name, room.tokens))
        if room.device.name == "cuda":
            raise torch.OutOfMemoryError

    room.attempt(work, 100)
    assert tried == [("cuda", 400), ("cuda", 200), ("cuda", 100), ("cpu", 400)]


def test_answers_come_back_in_order_whatever_the_batches():
    def lengths(batch, device):
        if len(batch) > 2:
            raise MemoryError
        return [len(word) for word in batch]

    words = ["a" * length for length in (90, 3, 200, 3, 3, 95, 3)]
    assert Runner(torch.nn.Identity(), CPU).map(lengths, words, len) == [len(word) for word in words]


def test_a_batch_holds_items_of_about_one_length():
    assert batches([100, 10, 98, 12, 99, 11], 200) == [[1, 5, 3], [2, 4], [0]]


def test_a_device_that_is_not_here_gives_way_to_the_best_that_is():
    for wanted in ("auto", "cuda", "mps", "cpu"):
        assert choose(wanted).name == (wanted if wanted in available() else next(iter(available())))
