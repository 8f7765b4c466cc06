"""QuaNets of one shape as a single module, so that one call runs them all."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from absq_core.networks.quanet import QuaNet


class Stack(nn.Module):
    """The first axis of every weight, input and output is the net. They share no weight."""

    def __init__(self, nets: Sequence[QuaNet], dropout: float) -> None:
        super().__init__()

        def stacked(*names: str) -> Tensor:
            weights = [[net.get_parameter(name).detach() for name in names] for net in nets]
            return nn.Parameter(torch.stack([torch.cat(own) for own in weights]))

        self.inward, self.recurrent, self.inward_bias, self.recurrent_bias = (
            stacked(f"lstm.{name}_l0", f"lstm.{name}_l0_reverse")
            for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        dense = [name for name, layer in nets[0].named_modules() if isinstance(layer, nn.Linear)]
        self.weights = nn.ParameterList(stacked(f"{name}.weight") for name in dense)
        self.biases = nn.ParameterList(stacked(f"{name}.bias") for name in dense)
        self.dropout = nn.Dropout(dropout)

    def project(self, features: Tensor, rows: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The arguments of `_Recurrence`. A batch repeats the same few hundred wide opinions."""
        nets, opinions, _ = features.shape
        projected = features @ self.inward.to(features.dtype).transpose(1, 2)
        projected = projected + (self.inward_bias + self.recurrent_bias)[:, None]
        firsts = torch.arange(nets, device=rows.device)[:, None, None] * opinions
        forwards = 2 * (rows + firsts).permute(2, 0, 1)  # an opinion has a row for each direction
        both = torch.stack([forwards, forwards.flip(0) + 1], dim=2).flatten(1, 2)
        recurrent = self.recurrent.view(2 * nets, -1, self.recurrent.shape[2])
        return projected.reshape(2 * nets * opinions, -1), both, recurrent

    def decide(self, final: Tensor, statistics: Tensor) -> Tensor:
        hidden = torch.cat([final[::2], final[1::2], statistics], dim=-1)
        for layer, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            if layer:  # one mask for all, so that a net learns the same in a stack of any size
                hidden = hidden.relu() * self.dropout(torch.ones_like(hidden[0]))
            hidden = torch.baddbmm(bias[:, None], hidden, weight.transpose(1, 2))
        return hidden.softmax(-1)


def run_together(stacks: Sequence[Stack], inputs: Sequence[Sequence[Tensor]]) -> list[Tensor]:
    """Each stack's shares, from its features, rows and statistics, with one pass over positions."""
    projected: list[Tensor] = []
    rows, recurrent = [], []
    for stack, (features, own_rows, _) in zip(stacks, inputs, strict=True):
        gates, steps, weights = stack.project(features, own_rows)
        rows.append(steps + sum(map(len, projected)))
        projected.append(gates)
        recurrent.append(weights)
    finals = _Recurrence.apply(torch.cat(projected), torch.cat(rows, dim=1), torch.cat(recurrent))
    return [
        stack.decide(final, statistics)
        for stack, final, (_, _, statistics) in zip(
            stacks, finals.split([len(weights) for weights in recurrent]), inputs, strict=True
        )
    ]


class _Recurrence(torch.autograd.Function):
    """Many LSTMs stepped together, giving each one's last hidden state as LSTM × sample × width.

    `nn.LSTM` takes one set of weights, and autograd would sum their gradient at every step.
    `projected` has a row of gate inputs for each opinion as each LSTM sees it, `rows` is
    position × LSTM × sample and picks from it, and `recurrent` is LSTM × gates × width.
    """

    @staticmethod
    def forward(context: Any, projected: Tensor, rows: Tensor, recurrent: Tensor) -> Tensor:
        gates = projected.index_select(0, rows.flatten()).view(*rows.shape, -1)
        hiddens, cells = gates.new_zeros(2, len(rows) + 1, *rows.shape[1:], recurrent.shape[2])
        weights = recurrent.transpose(1, 2).contiguous()
        hidden, cell = hiddens[0], cells[0]
        steps = (gates, *gates.chunk(4, dim=-1), hiddens[1:], cells[1:])
        for step, admit, keep, new, show, next_hidden, next_cell in zip(*steps, strict=True):
            step.baddbmm_(hidden, weights)
            candidate = new.tanh()
            step.sigmoid_()
            new.copy_(candidate)
            cell = torch.mul(keep, cell, out=next_cell).addcmul_(admit, new)
            hidden = torch.tanh(cell, out=next_hidden).mul_(show)
        context.save_for_backward(rows, recurrent, gates, hiddens, cells)
        context.projected_shape = projected.shape
        return hidden.clone()

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, Tensor]:
        rows, recurrent, gates, hiddens, cells = context.saved_tensors
        admit, keep, new, show = gates.chunk(4, dim=-1)
        squashed = cells[1:].tanh()
        through = torch.addcmul(show, hiddens[1:], squashed, value=-1)  # ∂hidden / ∂cell
        # Each gate's own slope, for all steps at once. The loop only scales them.
        by_gate = torch.addcmul(gates, gates, gates, value=-1)
        by_admit, by_keep, by_new, by_show = by_gate.chunk(4, dim=-1)
        by_admit.mul_(new)
        by_keep.mul_(cells[:-1])
        by_new.copy_(torch.addcmul(admit, admit * new, new, value=-1))
        by_show.mul_(squashed)

        [by_hidden] = gradients
        by_cell = torch.zeros_like(squashed[0])
        spread = by_cell.unsqueeze(-2)
        into_cell = by_gate.unflatten(-1, (4, -1))[..., :3, :]
        steps = list(zip(by_gate, into_cell, by_show, through, keep, strict=True))
        for step, inward, outward, slope, kept in reversed(steps):
            by_cell.addcmul_(by_hidden, slope)
            inward.mul_(spread)
            outward.mul_(by_hidden)
            by_cell.mul_(kept)
            by_hidden = torch.bmm(step, recurrent)

        by_projected = gates.new_zeros(context.projected_shape)
        by_projected.index_add_(0, rows.flatten(), by_gate.flatten(0, 2))
        return by_projected, None, torch.einsum("tlsg,tlsh->lgh", by_gate, hiddens[:-1])
