"""What every trained detector needs from torch: a device, seeded weights and an optimiser."""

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


def uniform(rng: np.random.Generator, bound: float, *shape: int) -> nn.Parameter:
    """Weights from the run's own generator: torch's initialisers use global random state."""
    return nn.Parameter(torch.from_numpy((2 * rng.random(shape, np.float32) - 1) * np.float32(bound)))


def xavier(rng: np.random.Generator, fan_in: int, fan_out: int, shape: tuple[int, ...] | None = None) -> nn.Parameter:
    return uniform(rng, (6 / (fan_in + fan_out)) ** 0.5, *(shape or (fan_in, fan_out)))


def as_numpy(tensor: Tensor) -> np.ndarray:
    return tensor.detach().cpu().numpy()


class Adam:
    """torch's fused Adam, called directly: `torch.optim` takes a second to import, and doubles a small step's cost."""

    def __init__(self, parameters: Iterable[Tensor], rate: float) -> None:
        self.parameters = [parameter for parameter in parameters if parameter.requires_grad]
        self.rate = rate
        self._means = [torch.zeros_like(parameter) for parameter in self.parameters]
        self._squares = [torch.zeros_like(parameter) for parameter in self.parameters]
        self._steps = torch.zeros((), device=self.parameters[0].device)

    def minimise(self, loss: Tensor, max_norm: float | None = None) -> None:
        """Take one step down the loss's gradient."""
        with torch.no_grad():
            gradients = torch.autograd.grad(loss, self.parameters, materialize_grads=True)
            gradients = tuple(gradient.contiguous() for gradient in gradients)
            if max_norm is not None:
                scale = (max_norm / (nn.utils.get_total_norm(gradients) + 1e-6)).clamp(max=1)
                gradients = tuple(gradient * scale for gradient in gradients)
            self._steps += 1
            torch._fused_adam_(
                self.parameters,
                gradients,
                self._means,
                self._squares,
                [],
                [self._steps] * len(gradients),
                lr=self.rate,
                beta1=0.9,
                beta2=0.999,
                weight_decay=0.0,
                eps=1e-8,
                amsgrad=False,
                maximize=False,
            )
