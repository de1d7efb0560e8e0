"""What every trained detector needs from torch: a device, seeded weights and an optimiser."""

import math
from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor, nn

from gadcore.errors import GadcoreError


def checked_device(name: str) -> torch.device:
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise GadcoreError(f"The device '{name}' is not available here. Use 'cpu'.") from error


def has_kernels(tensor: Tensor) -> bool:
    """Whether the compiled kernels can read this tensor. Where they cannot, plain torch does their work."""
    return tensor.is_cpu


def uniform(rng: np.random.Generator, bound: float, *shape: int) -> nn.Parameter:
    """Weights from the run's own generator: torch's initialisers use global random state."""
    # A copy, because torch aligns its own memory with the cache lines, and NumPy does not.
    return nn.Parameter(torch.tensor((2 * rng.random(shape, np.float32) - 1) * np.float32(bound)))


def xavier(rng: np.random.Generator, fan_in: int, fan_out: int, shape: tuple[int, ...] | None = None) -> nn.Parameter:
    return uniform(rng, (6 / (fan_in + fan_out)) ** 0.5, *(shape or (fan_in, fan_out)))


def dropout(values: Tensor, share: float, rng: np.random.Generator | None) -> Tensor:
    """Drawn from the run's own generator, 16 bits a value; without a generator there is no dropout."""
    if rng is None:
        return values
    bits = rng.bit_generator.random_raw(values.numel() // 4 + 1).view(np.uint16)[: values.numel()]
    kept = (bits >= round(share * 2**16)) * np.float32(1 / (1 - share))
    return values * torch.as_tensor(kept, device=values.device).view_as(values)


def as_numpy(tensor: Tensor) -> np.ndarray:
    return tensor.detach().cpu().numpy()


def weights_of(network: nn.Module) -> dict[str, np.ndarray]:
    return {f"network.{name}": as_numpy(value) for name, value in network.state_dict().items()}


def with_weights[Network: nn.Module](network: Network, state: dict[str, np.ndarray]) -> Network:
    network.load_state_dict({name: torch.tensor(state[f"network.{name}"]) for name in network.state_dict()})
    return network


def check_finite(loss: float) -> None:
    if not math.isfinite(loss):
        raise GadcoreError("Training diverged. Lower the learning rate, or bring the features to a smaller scale.")


class BestWeights:
    """A copy of a network's weights from when its training loss was least."""

    def __init__(self, network: nn.Module) -> None:
        self._network, self._least = network, math.inf
        self._copies: list[Tensor] = []

    def offer(self, loss: float) -> None:
        if loss < self._least:
            self._least, self._copies = loss, [weight.detach().clone() for weight in self._network.parameters()]

    @torch.no_grad()
    def restore(self) -> None:
        """If any were offered."""
        for weight, copy in zip(self._network.parameters(), self._copies, strict=False):
            weight.copy_(copy)


class Linear(nn.Module):
    def __init__(self, rng: np.random.Generator, fan_in: int, fan_out: int) -> None:
        super().__init__()
        self.weight, self.bias = uniform(rng, fan_in**-0.5, fan_in, fan_out), uniform(rng, fan_in**-0.5, fan_out)

    def forward(self, values: Tensor) -> Tensor:
        return torch.addmm(self.bias, values, self.weight)


class Adam:
    """torch's fused Adam, called directly: `torch.optim` takes a second to import, and doubles a small step's cost."""

    def __init__(self, parameters: Iterable[Tensor], rate: float) -> None:
        self.parameters = [parameter for parameter in parameters if parameter.requires_grad]
        self.rate = rate
        self._means = [torch.zeros_like(parameter) for parameter in self.parameters]
        self._squares = [torch.zeros_like(parameter) for parameter in self.parameters]
        self.steps = 0

    def minimise(self, loss: Tensor) -> None:
        loss.backward()
        self.step()

    @torch.no_grad()
    def step(self, max_norm: float | None = None) -> None:
        """Move down the gradients that have been gathered, and clear them."""
        gradients = [torch.zeros_like(weight) if weight.grad is None else weight.grad for weight in self.parameters]
        if max_norm is not None:
            scale = (max_norm / (nn.utils.get_total_norm(gradients) + 1e-6)).clamp(max=1)
            gradients = [gradient * scale for gradient in gradients]
        self.steps += 1
        torch._fused_adam_(
            self.parameters,
            gradients,
            self._means,
            self._squares,
            [],
            [gradients[0].new_full((), self.steps)] * len(gradients),
            lr=self.rate,
            beta1=0.9,
            beta2=0.999,
            weight_decay=0.0,
            eps=1e-8,
            amsgrad=False,
            maximize=False,
        )
        for parameter in self.parameters:
            parameter.grad = None
