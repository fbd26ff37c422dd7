"""The paper's networks, losses, pool and schedule, against what the paper states and an independent implementation."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from plain_cyclegan import PlainCycleGan

from zihand.engines.cyclegan.domains import printed_squares
from zihand.engines.cyclegan.mapping import collapse, mapped, pictures_of
from zihand.engines.cyclegan.networks import Generator, patch_gan
from zihand.engines.cyclegan.pool import Pool, pool_slots
from zihand.engines.cyclegan.recipe import BLOCKS, RECIPES
from zihand.engines.cyclegan.source import StrokeSource
from zihand.engines.cyclegan.step import CycleGan, batch_of, new_generator
from zihand.engines.cyclegan.training import planned_steps
from zihand.neural import device
from zihand.neural.graph import SWITCH, Stepper, uses_graphs
from zihand.neural.streams import finished, interleaved
from zihand.neural.winograd import WIDE, Winograd

PAPER, CPU = RECIPES["paper"], torch.device("cpu")


def size(network):
    return sum(parameter.numel() for parameter in network.parameters())


def narrow(generator):
    return replace(PAPER, generator=generator, blocks=BLOCKS[generator], width=8, side=64)


def batches(recipe, count):
    pictures = pictures_of(printed_squares(StrokeSource(), "永和九年岁在癸丑暮春之初", recipe.side))
    for step, (x, y) in enumerate(pictures.view(6, 2, 1, 1, recipe.side, recipe.side)[:count]):
        yield batch_of(x, y, recipe, step, 100, np.random.default_rng(step))


def test_the_networks_have_the_published_sizes():
    assert size(Generator(PAPER)) == 9_601_793
    assert size(Generator(replace(PAPER, generator="resnet", blocks=6))) == 7_832_577
    assert size(patch_gan(PAPER)) == 2_764_481


@pytest.mark.parametrize(("halvings", "across", "patch"), [(3, 14, 70), (2, 30, 34)])
def test_the_discriminator_judges_patches(halvings, across, patch):
    network = patch_gan(replace(narrow("resnet"), halvings=halvings))
    layers = [layer for layer in network if isinstance(layer, torch.nn.Conv2d)]  # norms see all
    picture = torch.zeros(1, 1, 128, 128, requires_grad=True)
    verdicts = torch.nn.Sequential(*layers)(picture)
    verdicts[0, 0, 7, 7].backward()
    assert verdicts.shape == (1, 1, across, across)
    assert picture.grad[0, 0].abs().sum(0).count_nonzero() == patch


@pytest.mark.parametrize("generator", BLOCKS)
def test_losses_and_updates_are_those_of_a_plain_loop(generator):
    gan = CycleGan(narrow(generator), 0, CPU, mixed=False)
    plain = PlainCycleGan(generator, 8, gan.parameters(), CPU)
    for step, batch in enumerate(batches(gan.recipe, 3)):
        assert gan.step(*batch).tolist() == pytest.approx(plain.step(batch.x, batch.y).tolist(), 0.02 if step else 1e-4)


@pytest.mark.parametrize("recipe", [narrow("densenet"), replace(RECIPES["fast"], batch=1)], ids=["paper", "fast"])
def test_bfloat16_moves_the_first_losses_by_under_two_percent(recipe, monkeypatch):
    monkeypatch.setattr(device, "has_bfloat16", lambda _: True)  # imitated, where the processor lacks it
    (batch,) = batches(recipe, 1)
    exact, mixed = (CycleGan(recipe, 0, CPU, mixed).step(*batch) for mixed in (False, True))
    assert not exact.equal(mixed)
    assert mixed.tolist() == pytest.approx(exact.tolist(), 0.02, 1e-3)


@pytest.mark.parametrize(("mixed", "within"), [(False, 1e-5), (True, 0.015)], ids=["float32", "bfloat16"])
def test_winograds_convolution_and_its_slopes_are_the_ordinary_ones(mixed, within):
    torch.manual_seed(0)
    layer, x = Winograd(WIDE + 3, WIDE), torch.randn(2, WIDE + 3, 6, 10, requires_grad=True)
    with torch.autocast("cpu", torch.bfloat16, mixed):
        ours = layer(x).float()
    plain, slope = torch.nn.Conv2d.forward(layer, x), torch.randn_like(ours)
    got, expected = ((y, *torch.autograd.grad(y, [x, *layer.parameters()], slope)) for y in (ours, plain))
    assert not ours.equal(plain)
    assert all((one - other).norm() < within * other.norm() for one, other in zip(got, expected, strict=True))


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
@pytest.mark.parametrize("recipe", [narrow("densenet"), replace(RECIPES["fast"], batch=1)], ids=["paper", "fast"])
def test_a_cuda_graph_takes_the_same_steps(recipe, monkeypatch):
    monkeypatch.setenv(SWITCH, "1")
    gpu = torch.device("cuda")
    eager, graphed = CycleGan(recipe, 0, gpu, mixed=False), Stepper(CycleGan(recipe, 0, gpu, mixed=False).step, gpu)
    for batch in batches(recipe, 6):
        expected = eager.step(*(tensor.to(gpu) for tensor in batch))
        assert graphed(*batch).tolist() == pytest.approx(expected.tolist(), 0.05, 1e-3)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_trainings_that_share_a_gpu_take_the_steps_that_each_would_alone(monkeypatch):
    monkeypatch.setenv(SWITCH, "1")

    def job(seed):
        gpu, recipe = torch.device("cuda"), narrow("resnet")
        stepper, losses = Stepper(CycleGan(recipe, seed, gpu, mixed=False).step, gpu), []
        for batch in batches(recipe, 6):
            losses.append(stepper(*batch))
            yield
        return seed, torch.cat(losses).tolist()

    together = dict(interleaved(map(job, range(5)), 3))
    assert len(together) == 5
    for seed, losses in map(finished, map(job, range(5))):
        assert together[seed] == pytest.approx(losses, 0.05, 1e-3)


def test_cuda_graphs_must_be_asked_for(monkeypatch):
    monkeypatch.delenv(SWITCH, False)
    assert not uses_graphs(torch.device("cuda"))
    monkeypatch.setenv(SWITCH, "1")
    assert uses_graphs(torch.device("cuda")) and not uses_graphs(CPU)


def test_the_rate_is_level_for_100_epochs_and_falls_to_nothing_in_100_more():
    steps = planned_steps(PAPER, np.empty(188), np.empty(375), None)
    assert steps == 200 * 375
    rates = [PAPER.rate_at(epoch * 375, steps) for epoch in (0, 50, 100, 150, 200)]
    assert rates == pytest.approx([2e-4, 2e-4, 2e-4, 1e-4, 0])


def test_the_pool_fills_and_then_shows_an_old_fake_half_the_time():
    pool, rng = Pool(50, 1), np.random.default_rng(0)
    shown = [
        int(pool(torch.full((1, 1, 1, 1), float(n)), torch.tensor(pool_slots(50, n, 1, rng)))) for n in range(1050)
    ]
    old = [number for step, number in enumerate(shown) if number != step]
    assert shown[:50] == list(range(50))
    assert 450 < len(old) < 550
    assert len(set(old)) == len(old)  # one that is shown leaves the pool


@pytest.mark.parametrize("generator", BLOCKS)
def test_the_fast_generator_starts_by_changing_nothing(generator):
    squares = printed_squares(StrokeSource(), "永鹰", 64)
    made = mapped(new_generator(replace(RECIPES["fast"], generator=generator, blocks=3)), squares)
    assert ((made > 127) != (squares > 127)).mean() < 0.001


def test_a_collapse_is_told_from_writing():
    squares = printed_squares(StrokeSource(), "永和九年岁在", 64)
    assert collapse(squares, squares[::-1]) is None
    assert "nothing" in collapse(squares, squares // 3)
    assert "fills" in collapse(squares, 255 - squares)
    assert "alike" in collapse(squares, squares[[0] * 6])
