"""A linear-chain conditional random field over BIO tags."""

import torch

_FORBIDDEN = -1e4


class CRF(torch.nn.Module):
    allowed: torch.Tensor

    def __init__(self, tag_count: int) -> None:
        super().__init__()
        self.transitions = torch.nn.Parameter(torch.zeros(tag_count, tag_count))
        before, after = torch.arange(tag_count)[:, None], torch.arange(tag_count)
        allowed = (after == 0) | (after % 2 == 1) | (before == after) | (before == after - 1)
        self.register_buffer("allowed", allowed, persistent=False)

    def _steps(self) -> torch.Tensor:
        return self.transitions.masked_fill(~self.allowed, _FORBIDDEN)

    def log_partition(self, emissions: torch.Tensor) -> torch.Tensor:
        """A sequence starts as if after an outside tag."""
        steps = self._steps()
        first, *rest = emissions.unbind()
        paths = steps[0] + first
        for emission in rest:
            paths = (paths[:, None] + steps).logsumexp(0) + emission
        return paths.logsumexp(0)

    def loss(self, emissions: torch.Tensor, tags: torch.Tensor) -> torch.Tensor:
        before = torch.cat([tags.new_zeros(1), tags[:-1]])
        return (
            self.log_partition(emissions) - emissions.gather(1, tags[:, None]).sum() - self._steps()[before, tags].sum()
        )

    def marginals(self, emissions: torch.Tensor) -> torch.Tensor:
        """Each tag's probability is the log partition's gradient."""
        with torch.enable_grad():
            emissions = emissions.detach().requires_grad_()
            return torch.autograd.grad(self.log_partition(emissions), emissions)[0]
