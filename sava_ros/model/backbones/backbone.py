"""What every image backbone offers. A model has one for its observations and one for its trials' frames."""

from collections.abc import Callable

from torch import Tensor, nn


class Backbone(nn.Module):
    """Maps uint8 RGB frames [batch, views, size, size, 3] to tokens [batch, tokens, width], in two steps.

    `prepare` is never trained, and `forward` may be. The last token sums up the rest, as a causal
    language model's does. A frame backbone gives one token for each view before it.
    """

    width: int
    token_count = 0
    cache_key = ""  # set where `prepare` is worth keeping on disk

    def prepare(self, frames: Tensor, instruction: str) -> Tensor:
        return frames

    def quickened(self, example: Tensor) -> Callable[[Tensor, str], Tensor]:
        """`prepare` for the control loop, whose frames all have the example's shape."""
        return self.prepare

    def calibrate(self, prepared: Tensor) -> None:
        """Called before training, with a sample of what `prepare` gives."""

    def see(self, frames: Tensor, instruction: str = "") -> Tensor:
        tokens: Tensor = self(self.prepare(frames, instruction))
        return tokens
